#pragma once

#include <cmath>

// C libraries differ in the last bit of these functions for floats. Worked out in doubles and then
// rounded, they agree, so a server and a browser stay in step.
namespace animkiln::detail::portable {

inline float sin(float x) { return static_cast<float>(std::sin(double{x})); }
inline float cos(float x) { return static_cast<float>(std::cos(double{x})); }
inline float cbrt(float x) { return static_cast<float>(std::cbrt(double{x})); }
inline float atan2(float y, float x) {
  return static_cast<float>(std::atan2(double{y}, double{x}));
}
inline float hypot(float x, float y) {
  return static_cast<float>(std::sqrt(double{x} * x + double{y} * y));
}

}  // namespace animkiln::detail::portable
