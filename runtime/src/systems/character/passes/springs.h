#pragma once

#include <animkiln/model.h>
#include <animkiln/world.h>

namespace animkiln::detail {

/// Gives a character the state for its model's springs, if that has any and it has none.
void add_springs_if_needed(World& world, Entity entity, const Model& model);

}  // namespace animkiln::detail
