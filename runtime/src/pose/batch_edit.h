#pragma once

#include <animkiln/pose_batch.h>

namespace animkiln::detail {

/// Runs an `edit` step on one lane of a slot, whose channels lie `stride` apart and sum to the
/// weight `total`. Leaves it normalised, and keeps whatever the edit made not finite as it was.
void edit_lane(const Model& model, const PoseStep& step, float* lane, std::size_t stride,
               float total, std::span<float> scratch);

}  // namespace animkiln::detail
