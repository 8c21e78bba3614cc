#pragma once

#include <animkiln/math.h>

#include <cstddef>
#include <span>

namespace animkiln {

/// A place on a path, with three unit axes. The binormal starts as +Y × tangent and then turns as
/// little as the path allows, so the frame never flips.
struct SplineFrame {
  Vec3 point{};
  Vec3 tangent{0, 0, 1};
  Vec3 normal{0, 1, 0};
  Vec3 binormal{1, 0, 0};
};

/// A row of the table that a path keeps of its length and its frame.
struct SplineStation {
  float distance = 0;
  Vec3 tangent{0, 0, 1};
  Vec3 binormal{1, 0, 0};
};

/// Cubic Bézier segments that share their ends, over memory that the caller keeps. Every `t` is
/// clamped to run from 0 to 1.
class ANIMKILN_API SplinePath {
 public:
  static constexpr std::size_t stations_per_segment = 16;
  static constexpr std::size_t station_count(std::size_t point_count) {
    return point_count / 3 * stations_per_segment + 1;
  }

  /// A path that stays at the origin.
  SplinePath() = default;

  /// Fills `stations`, which needs `station_count` rows, for 3n + 1 points. Other sizes give the
  /// default path. Each segment has an equal share of t, unless `constant_speed`.
  static SplinePath measure(std::span<const Vec3> points, std::span<SplineStation> stations,
                            bool constant_speed = false);

  std::span<const Vec3> points() const { return points_; }
  bool constant_speed() const { return constant_speed_; }
  /// In metres.
  float length() const { return stations_.empty() ? 0 : stations_.back().distance; }

  Vec3 point(float t) const;
  /// Of unit length, also where a handle lies on its point.
  Vec3 tangent(float t) const { return frame(t).tangent; }
  SplineFrame frame(float t) const;
  /// In metres for each unit of t.
  float speed(float t) const;
  /// The t of the path's point that is nearest to `point`.
  float nearest(Vec3 point) const;

 private:
  friend class Spline;
  SplinePath(std::span<const Vec3> points, std::span<const SplineStation> stations,
             bool constant_speed)
      : points_(points), stations_(stations), constant_speed_(constant_speed) {}

  std::span<const Vec3> points_;
  std::span<const SplineStation> stations_;
  bool constant_speed_ = false;
};

}  // namespace animkiln
