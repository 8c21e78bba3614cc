#pragma once

#include "importers/process/match_rigs.h"
#include "importers/retarget/key_recorder.h"

namespace animkiln::importers {

/// A rig of any shape, and the pose to measure its motion from.
struct CreatureRig {
  const source::Model& model;
  const source::Pose& reference;
};

/// Works out all the frames of a clip of `source` on a `target` of like build, joint by matched
/// joint. Those that carry the whole body travel, scaled by the two rigs' heights.
Sampler retarget_creature(const CreatureRig& source, const CreatureRig& target,
                          const RigMatch& match, const source::Clip& clip);

}  // namespace animkiln::importers
