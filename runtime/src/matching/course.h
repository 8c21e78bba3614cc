#pragma once

#include <animkiln/matcher.h>

#include "runtime/src/math/spring.h"

namespace animkiln::detail {

/// Where a character is asked to go, and the smooth path that leads there, in the world.
struct Course {
  DampedSpring velocity_x;
  DampedSpring velocity_z;
  DampedSpring heading;
  Vec2 wanted_velocity;
  double wanted_heading = 0;
  Trajectory given;
  std::uint32_t is_given = 0;
  std::uint32_t command = 0;  ///< Counts the changes that call for a search.

  void advance(double dt);
  /// As it will be `ahead` seconds from now.
  Trajectory path(double ahead = 0) const;
};

/// What a character's matchers are given for one advance.
struct Guidance {
  const Course* course = nullptr;
  double start = 0;         ///< The seconds into the update at which the course stands.
  double idle_until = 0;    ///< Of a hitch, matchers play only what follows this.
  double search_phase = 0;  ///< From 0 to 1. It spreads a crowd's searches over updates.
  Matrix to_model;
};

/// Turns +Z by an angle about +Y.
inline Vec3 direction_of(double heading) {
  return {static_cast<float>(std::sin(heading)), 0, static_cast<float>(std::cos(heading))};
}

Trajectory transform_trajectory(const Matrix& matrix, Trajectory trajectory);

}  // namespace animkiln::detail
