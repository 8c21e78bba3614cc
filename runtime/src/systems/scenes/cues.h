#pragma once

#include "runtime/src/scene/views.h"
#include "runtime/src/systems/scenes/scene_instance.h"

namespace animkiln::detail {

/// Appends what a cue does to a spawned scene, whose entities all exist. `owner` is the cue's
/// entity, and `index` its place in the asset.
Result<> add_cue(World& world, const Bundle& bundle, const CueView& cue, std::size_t index,
                 const SceneEntityView& owner, SceneInstance& instance);

/// Makes the scene's `duration` reach the end of what plays once from `time` on.
void extend_duration(World& world, Entity entity, const Asset& asset, double time,
                     const PlayOptions& options, SceneInstance& instance);

}  // namespace animkiln::detail
