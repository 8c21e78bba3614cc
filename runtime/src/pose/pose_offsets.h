#pragma once

#include <array>

#include "runtime/src/host/containers.h"
#include "runtime/src/pose/sum_edit.h"

namespace animkiln::detail {

/// Velocities are taken over this many seconds.
inline constexpr double velocity_interval = 1.0 / 120;

/// How far through a transition something is, from 0 to 1.
struct OffsetClock {
  float start = 1;
  float rate = 0;

  float at(double elapsed) const {
    return std::min(start + static_cast<float>(elapsed) * rate, 1.0F);
  }
};

/// The cubic that starts at `offset` with a slope, and comes to rest at 0 as `u` reaches 1.
inline float decayed(float offset, float slope, float u) {
  return (offset * (1 + 2 * u) + slope * u) * (1 - u) * (1 - u);
}

/// The poses on the two sides of a switch, from `blend_steps`: now, and `velocity_interval` later.
struct SwitchPoses {
  std::array<float*, 2> outgoing;
  std::array<float*, 2> incoming;
};

/// What an inertial transition adds to a pose. It is the context of an `edit_slot` step.
struct PoseOffsets : SumEdit {
  PoseOffsets();

  bool active() const { return elapsed < duration; }

  /// Two poses: the offsets, and their velocities times the transition's length. Rotations are
  /// vectors, and their fourth channels hold each joint's `OffsetClock`.
  std::span<float> values() const {
    return {reinterpret_cast<float*>(const_cast<Row*>(rows.data())), rows.size() * group_joints};
  }

  /// Starts a transition of the joints and morphs that the mask covers; the others go on as they
  /// were. `changed` is what the poses hold, and includes `parts`. The outgoing poses are used up.
  void restart(const Model& model, const SwitchPoses& poses, const Activity& changed,
               std::span<const float> mask, double seconds);

  struct alignas(64) Row {
    float channels[group_joints];
  };
  Vector<Row> rows;
  OffsetClock morph_clock;
  double elapsed = 0;   ///< In seconds since the last switch.
  double duration = 0;  ///< Until the last joint has settled.
};

}  // namespace animkiln::detail
