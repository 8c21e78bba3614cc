#pragma once

#include <animkiln/ik.h>

namespace animkiln::detail {

/// Stands planted feet on a plane through (0, height, 0), in place of the game's query.
void set_ground_plane(World& world, Entity entity, Ground plane);

}  // namespace animkiln::detail
