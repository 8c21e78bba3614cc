#pragma once

#include <animkiln/pose_batch.h>

namespace animkiln::detail {

/// Takes one curve through a graph's steps, as the kernel takes a morph weight.
float mix_curve(std::span<const PoseStep> steps, const Model& model, Name curve);

/// Calls `visit(name)` for each curve of each clip that the steps sample. A name may come twice.
template <class Visit>
void for_each_curve(std::span<const PoseStep> steps, Visit visit) {
  for (const PoseStep& step : steps) {
    for (std::size_t i = 0; step.clip != nullptr && i < step.clip->curve_count(); ++i)
      visit(step.clip->curve_name(i));
  }
}

}  // namespace animkiln::detail
