#include "runtime/src/simd/approach.h"

#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/simd/approach.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Plain loops, which the compiler widens for each target.
HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

void retarget(float* HWY_RESTRICT shown, float* HWY_RESTRICT target, std::size_t count,
              float share) {
  for (std::size_t i = 0; i < count; ++i) {
    const float fresh = shown[i];
    shown[i] = target[i] + (fresh - target[i]) * share;
    target[i] = fresh;
  }
}

void approach(float* HWY_RESTRICT shown, const float* HWY_RESTRICT target, std::size_t count,
              float share) {
  for (std::size_t i = 0; i < count; ++i)
    shown[i] = target[i] + (shown[i] - target[i]) * (1 - share);
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln::detail {
namespace {

HWY_EXPORT(retarget);
HWY_EXPORT(approach);

}  // namespace

void retarget_floats(float* shown, float* target, std::size_t count, float share) {
  HWY_DYNAMIC_DISPATCH(retarget)(shown, target, count, share);
}

void approach_floats(float* shown, const float* target, std::size_t count, float share) {
  HWY_DYNAMIC_DISPATCH(approach)(shown, target, count, share);
}

}  // namespace animkiln::detail
#endif
