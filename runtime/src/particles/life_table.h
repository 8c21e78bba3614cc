#pragma once

#include <animkiln/curve.h>
#include <animkiln/detail/memory.h>

#include <algorithm>
#include <cstddef>

// Over-life curves as tables of straight pieces, so that any curve costs the same to read.
namespace animkiln::detail {

/// Keys at multiples of 0.005 of the life, steps included, are kept exactly.
inline constexpr int life_steps = 200;

struct LifeCurves {
  CurveView size;
  CurveView color;
  CurveView velocity;
  CurveView frame;
};

/// Each value at the start of a step, and its change across the step.
struct alignas(16) LookRow {
  Color color;
  Color color_change;
  float size = 1;
  float size_change = 0;
  float frame = 0;
  float frame_change = 0;
};

/// The velocity curve likewise, with its integral over age / lifetime. Padded for 4-wide loads.
struct alignas(16) DriftRow {
  Vec3 displacement;
  float displacement_padding = 0;
  Vec3 velocity;
  float velocity_padding = 0;
  Vec3 change;
  float change_padding = 0;
};

struct LifePoint {
  std::size_t row = 0;
  float within = 0;
};

inline LifePoint life_point(double share) {
  const double place = std::clamp(share, 0.0, 1.0) * life_steps;
  const int row = std::min(static_cast<int>(place), life_steps - 1);
  return {static_cast<std::size_t>(row), static_cast<float>(place - row)};
}

/// Frames are kept below `frames`.
Vector<LookRow> look_table(const LifeCurves& curves, float frames);
/// Empty for a curve without keys.
Vector<DriftRow> drift_table(const CurveView& velocity);

}  // namespace animkiln::detail
