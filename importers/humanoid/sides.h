#pragma once

#include "importers/humanoid/body.h"

namespace animkiln::importers::humanoid {

/// Puts the left limb first in both pairs: by anchors, else by names, else by the way that the
/// body faces.
void order_sides(const Skeleton& skeleton, Body& body);

}  // namespace animkiln::importers::humanoid
