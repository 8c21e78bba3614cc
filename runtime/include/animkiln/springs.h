#pragma once

#include <animkiln/model.h>
#include <animkiln/world.h>

#include <cstddef>

// Spring bones. A character whose model has them simulates them, after all else that poses it.
namespace animkiln {

/// How many of its joints are simulated; 0 without springs.
ANIMKILN_API std::size_t spring_bone_count(const Model& model);

/// Puts them back on the animated pose, as after a teleport. These two do nothing without springs.
ANIMKILN_API void reset_springs(World& world, Entity entity);
/// While they are off they cost nothing, and their joints are as animated.
ANIMKILN_API void enable_springs(World& world, Entity entity, bool enabled);

}  // namespace animkiln
