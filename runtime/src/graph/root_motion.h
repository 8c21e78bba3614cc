#pragma once

#include <animkiln/clip.h>
#include <animkiln/math.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "runtime/src/math/clock.h"

// The arithmetic of root motion. It uses no library's trigonometry, so that every platform gives
// the same bits.
namespace animkiln::detail {

/// A translation, then a turn about +Y.
struct Motion {
  float x = 0;
  float y = 0;
  float z = 0;
  float yaw = 0;

  bool moves() const { return x != 0 || y != 0 || z != 0 || yaw != 0; }
  bool is_finite() const { return std::isfinite(x + y + z + yaw); }
};

/// `first`, then `second` from where that ends.
Motion compose(Motion first, Motion second);

/// The motion that leads from one to the other.
Motion motion_between(Motion from, Motion to);
/// With its translation turned about +Y.
Motion redirected(Motion motion, float angle);

/// A clip's root motion, read where it lies.
class RootTrack {
 public:
  RootTrack() = default;
  explicit RootTrack(const Clip& clip);

  bool empty() const { return keys_.empty(); }
  /// What the root did during a sweep of the clip's clock, across any number of wraps.
  Motion swept(const Timeline& timeline, const Sweep& sweep) const;

 private:
  /// `time` lies within the clip.
  Motion at(double time) const;
  Motion across_wraps(const Timeline& timeline, const Sweep& sweep) const;
  Motion key(std::size_t index) const;

  struct GroundKey {
    float x, z, yaw;
  };
  std::span<const GroundKey> keys_;
  const float* heights_ = nullptr;  ///< Null, or one for each key.
  double keys_a_second_ = 0;
};

/// The motion that a `Transform`'s floats were too coarse to take. It is less than their last
/// digit, whatever they hold, so it cannot disturb a value that the game has written since.
struct MotionRemainder {
  std::array<std::int16_t, 3> position{};  ///< In 2^-16 of each coordinate's last digit.
  std::int16_t yaw = 0;                    ///< In 2^-36 radians.
};

/// Moves a transform by a motion in its own space. With the remainder, small steps add up.
void apply(Motion motion, Transform& transform, MotionRemainder& remainder);

}  // namespace animkiln::detail
