#pragma once

#include <array>
#include <vector>

#include "importers/humanoid/skeleton.h"

namespace animkiln::importers::humanoid {

/// Up to three joints for each finger, from the thumb to the little finger.
using Fingers = std::array<std::vector<int>, 5>;

/// Fingers without telling names are counted from the thumb, or on a hand without one from the
/// side that `forward` points to.
Fingers find_fingers(const Skeleton& skeleton, int lower_arm, int hand, const glm::dvec3& forward);

}  // namespace animkiln::importers::humanoid
