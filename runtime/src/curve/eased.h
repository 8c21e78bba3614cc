#pragma once

#include <animkiln/ease.h>

// The eases that cost less than a call, inline, for the loops over tweens and tracks.
namespace animkiln::detail {

inline float quad(float t) { return t * t; }
inline float cubic(float t) { return t * t * t; }

template <float (*In)(float)>
float out(float t) {
  return 1 - In(1 - t);
}

template <float (*In)(float)>
float in_out(float t) {
  return t < 0.5F ? In(2 * t) / 2 : 1 - In(2 - 2 * t) / 2;
}

/// Every kind that `eased` does not work out itself.
float eased_by_call(const Ease& ease, float t);

/// `ease(t)`, for a `t` from 0 to 1.
[[gnu::always_inline]] inline float eased(const Ease& ease, float t) {
  // clang-format off
  switch (ease.kind) {
    case Ease::linear:
    case Ease::clerp:        return t;
    case Ease::hermite:      return t * t * (3 - 2 * t);
    case Ease::in_quad:      return quad(t);
    case Ease::out_quad:     return out<quad>(t);
    case Ease::in_out_quad:  return in_out<quad>(t);
    case Ease::in_cubic:     return cubic(t);
    case Ease::out_cubic:    return out<cubic>(t);
    case Ease::in_out_cubic: return in_out<cubic>(t);
    default:                 return eased_by_call(ease, t);
  }
  // clang-format on
}

}  // namespace animkiln::detail
