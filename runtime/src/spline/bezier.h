#pragma once

#include <animkiln/math.h>

#include <cstddef>
#include <span>

namespace animkiln::detail {

/// One cubic segment, for u from 0 to 1.
class Bezier {
 public:
  Bezier(std::span<const Vec3> points, std::size_t segment) : p_(&points[3 * segment]) {}

  /// Exact at both ends.
  Vec3 point(float u) const {
    const float v = 1 - u;
    return p_[0] * (v * v * v) + p_[1] * (3 * v * v * u) + p_[2] * (3 * v * u * u) +
           p_[3] * (u * u * u);
  }

  Vec3 velocity(float u) const {
    const float v = 1 - u;
    return (leg(0) * (v * v) + leg(1) * (2 * v * u) + leg(2) * (u * u)) * 3;
  }

  /// Where the velocity vanishes, this is its limit. A segment that is one point gives `fallback`.
  Vec3 direction(float u, Vec3 fallback) const;
  float length(float from, float to) const;
  /// The u between `from` and `to` that lies `distance` along the curve from `from`.
  float advance(float from, float to, float distance) const;
  /// The u of the point that is nearest to `target`.
  float nearest(Vec3 target) const;

 private:
  Vec3 leg(int i) const { return p_[i + 1] - p_[i]; }

  const Vec3* p_;
};

/// A segment, and how far through it.
struct BezierPlace {
  std::size_t segment = 0;
  float u = 0;
};

/// NaN counts as 0.
inline float clamp_unit(float t) { return t > 0 ? (t < 1 ? t : 1) : 0; }

/// Where t falls when each segment has an equal share of it.
BezierPlace even_place(std::span<const Vec3> points, float t);

}  // namespace animkiln::detail
