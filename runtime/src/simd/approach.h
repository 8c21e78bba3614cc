#pragma once

#include <cstddef>

// Evenly spaced steps from one array of floats to another.
namespace animkiln::detail {

/// `shown` holds a new target. It becomes `share` of the way there from `target`, and `target`
/// becomes the new one.
void retarget_floats(float* shown, float* target, std::size_t count, float share);
/// Moves `shown` by `share` of the way that is left.
void approach_floats(float* shown, const float* target, std::size_t count, float share);

}  // namespace animkiln::detail
