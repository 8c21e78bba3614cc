#include "runtime/src/spline/bezier.h"

#include <algorithm>
#include <cmath>

namespace animkiln::detail {

Vec3 Bezier::direction(float u, Vec3 fallback) const {
  const float negligible =
      1e-12F * (dot(leg(0), leg(0)) + dot(leg(1), leg(1)) + dot(leg(2), leg(2)));
  const Vec3 first = velocity(u);
  if (dot(first, first) > negligible) return normalize(first, fallback);

  // The curve leaves a standstill along its acceleration, and comes to one against it.
  const Vec3 second = lerp(leg(1) - leg(0), leg(2) - leg(1), u);
  if (dot(second, second) > negligible) return normalize(u > 0.5F ? -second : second, fallback);
  return normalize(p_[3] - p_[0], fallback);
}

// Three-point Gauss-Legendre, which is ample for the short intervals between stations.
float Bezier::length(float from, float to) const {
  const float middle = (from + to) / 2;
  const float half = (to - from) / 2;
  const float reach = half * 0.7745967F;
  const auto speed = [&](float u) { return animkiln::length(velocity(u)); };
  return half * (8 * speed(middle) + 5 * (speed(middle - reach) + speed(middle + reach))) / 9;
}

// Newton's method, which halves its bracket instead wherever the speed is too low to trust.
float Bezier::advance(float from, float to, float distance) const {
  if (distance <= 0) return from;
  float low = from;
  float high = to;
  float u = (from + to) / 2;
  for (int step = 0; step < 24; ++step) {
    const float excess = length(from, u) - distance;
    (excess > 0 ? high : low) = u;
    const float speed = animkiln::length(velocity(u));
    const float guess = speed > 0 ? u - excess / speed : -1;
    const float next = guess >= low && guess <= high ? guess : (low + high) / 2;
    if (std::abs(next - u) < 2e-7F) return next;
    u = next;
  }
  return u;
}

float Bezier::nearest(Vec3 target) const {
  constexpr int intervals = 32;
  const auto receding = [&](float u) { return dot(point(u) - target, direction(u, {})) > 0; };
  float best = 0;
  const auto consider = [&](float u) {
    if (distance(point(u), target) < distance(point(best), target)) best = u;
  };

  for (int i = 0; i < intervals; ++i) {
    float low = static_cast<float>(i) / intervals;
    float high = static_cast<float>(i + 1) / intervals;
    if (receding(low) || !receding(high)) continue;
    for (int step = 0; step < 20; ++step) {
      const float middle = (low + high) / 2;
      (receding(middle) ? high : low) = middle;
    }
    consider(low);
  }
  consider(1);
  return best;
}

BezierPlace even_place(std::span<const Vec3> points, float t) {
  const std::size_t segments = points.size() / 3;
  const double scaled = static_cast<double>(clamp_unit(t)) * static_cast<double>(segments);
  const std::size_t segment = std::min(static_cast<std::size_t>(scaled), segments - 1);
  return {segment, static_cast<float>(scaled - static_cast<double>(segment))};
}

}  // namespace animkiln::detail
