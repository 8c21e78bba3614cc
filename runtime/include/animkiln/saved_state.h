#pragma once

#include <animkiln/bundle.h>
#include <animkiln/result.h>
#include <animkiln/world.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// State that outlives a process, for save games and for players who join late. It names what it
// needs, opens in every later release, and is checked as it loads. An asset that has changed or
// gone is treated as after `World::reload`. For rollback within one world, `World::save` is faster.
namespace animkiln {

/// The version that is written, and the newest that is read.
inline constexpr std::uint32_t saved_state_version = 1;

/// A character's graph, clocks, fades, parameters, layers, morphs and passes, IK among them; not
/// its `Transform` or its LOD. Fails if it has no model, or a node of the game's own holds a view.
ANIMKILN_API Result<std::vector<std::byte>> save_character(const World& world, Entity entity);

/// Replaces those of a character. Assets are sought in `bundles`, and in those that the world
/// holds. Entities that its goals name keep their numbers. On failure nothing changes.
ANIMKILN_API Result<> load_character(World& world, Entity entity, std::span<const std::byte> state,
                                     std::span<const Bundle> bundles = {});

/// The entities and all animation state. Fails as `save_character` does, or if a deferred command
/// other than `defer_destroy` has yet to be flushed.
ANIMKILN_API Result<std::vector<std::byte>> save_world(const World& world);

/// Replaces all that a world holds; entities get the handles that they had. Register the game's
/// properties, nodes and passes first. On failure nothing changes.
ANIMKILN_API Result<> load_world(World& world, std::span<const std::byte> state,
                                 std::span<const Bundle> bundles);

}  // namespace animkiln
