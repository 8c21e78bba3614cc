#pragma once

#include <animkiln/pose_batch.h>

#include "runtime/src/pose/activity.h"

// The runtime's own pose steps, which work on a slot as it lies. The kernel knows them only as
// this, so a game that calls it directly links none of them.
namespace animkiln::detail {

/// Their `context` is a `SumEdit`. The second also gets the next slot, and leaves it full.
inline constexpr PoseStep::Kind edit_slot{0x80};
inline constexpr PoseStep::Kind edit_layer{0x81};

/// A slot's weighted differences from the rest pose, and the sum of the weights, which is above 0.
struct SlotSums {
  float* values = nullptr;
  float total = 0;
};

struct SumEdit {
  Activity parts;  ///< What it reads and writes.
  /// `spare` has room for a pose.
  void (*run)(const PoseStep& step, const Model& model, SlotSums own, SlotSums next,
              float* spare) = nullptr;
  /// Prefetches its data, a character ahead. May be null.
  void (*fetch)(const SumEdit& edit) = nullptr;
};

/// Runs the steps, and leaves `parts` of their mean difference from the rest pose in `result`.
void blend_steps(const Model& model, std::span<const PoseStep> steps, Activity parts,
                 std::span<float> scratch, float* result);

}  // namespace animkiln::detail
