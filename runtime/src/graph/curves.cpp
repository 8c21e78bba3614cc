#include "runtime/src/graph/curves.h"

#include <array>
#include <utility>

#include "runtime/src/pose/pose_access.h"

namespace animkiln::detail {

float mix_curve(std::span<const PoseStep> steps, const Model& model, Name curve) {
  struct Sum {
    float value = 0;
    float total = 0;
    float mean() const { return total > 0 ? value / total : 0; }
  };
  std::array<Sum, UINT8_MAX + 2> sums;
  const std::size_t in_masks = PoseAccess::curve_in_masks(model, curve);
  for (const PoseStep& step : steps) {
    using Kind = PoseStep::Kind;
    if (step.kind >= Kind::edit) continue;
    Sum& sum = sums[step.slot];
    float value = step.clip != nullptr ? step.clip->curve(curve, step.time) : 0;
    if (step.kind != Kind::sample) value = std::exchange(sums[step.slot + 1], {}).mean();
    if (step.kind == Kind::sample || step.kind == Kind::mix) {
      sum = {sum.value + value * step.weight, sum.total + step.weight};
      continue;
    }
    const float masked = in_masks < step.mask.size() ? step.mask[in_masks] : 0;
    const float share = step.weight * (step.mask.empty() ? 1 : masked);
    const float kept = step.kind == Kind::additive_layer ? 1 : 1 - share;
    const float total = sum.total > 0 ? sum.total : 1;
    sum = {(sum.mean() * kept + value * share) * total, total};
  }
  return sums[0].mean();
}

}  // namespace animkiln::detail
