#pragma once

#include "importers/humanoid/body.h"

// Tells a humanoid from other creatures that have four limbs and a head.
namespace animkiln::importers::humanoid {

/// Whether the legs continue the line of the trunk, as no fox's or spider's do.
bool stands_upright(const Skeleton& skeleton, const Body& body);
/// Whether the arms are forelegs, which reach the ground with the legs.
bool stands_on_all_fours(const Skeleton& skeleton, const Body& body);

}  // namespace animkiln::importers::humanoid
