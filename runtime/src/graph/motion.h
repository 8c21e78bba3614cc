#pragma once

#include <animkiln/clip.h>
#include <animkiln/math.h>

#include "runtime/src/math/clock.h"

// The arithmetic of root motion. It uses no library's trigonometry, so that every platform gives
// the same bits.
namespace animkiln::detail {

/// Travel on the ground, then a turn about +Y.
struct Motion {
  float x = 0;
  float z = 0;
  float yaw = 0;

  bool moves() const { return x != 0 || z != 0 || yaw != 0; }
};

/// `first`, then `second` from where that ends.
Motion compose(Motion first, Motion second);

/// What a clip's root did during a sweep of its clock, across any number of wraps.
Motion swept_motion(const Clip& clip, const Timeline& timeline, const Sweep& sweep);

/// Moves a transform by a motion in its own space.
void apply(Motion motion, Transform& transform);

}  // namespace animkiln::detail
