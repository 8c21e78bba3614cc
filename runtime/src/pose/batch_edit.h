#pragma once

#include <animkiln/pose_batch.h>

namespace animkiln::detail {

/// Runs an `edit` step on a slot whose channels sum to the weight `total`. Leaves it normalised,
/// and keeps whatever the edit made not finite as it was.
void edit_sum(const Model& model, const PoseStep& step, float* sums, float total,
              std::span<float> scratch);

}  // namespace animkiln::detail
