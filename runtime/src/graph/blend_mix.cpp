#include "runtime/src/graph/blend_mix.h"

#include <algorithm>

namespace animkiln::detail {

// Weights that differ by no more than rounding are a tie, which the first listed wins.
constexpr float tie = 1e-6F;

void BlendMixer::compute(const NodeRecords& records, const Library& library, std::uint32_t blend) {
  const auto& bound = library.get<BoundBlend>(blend);
  for (std::size_t i = 0; i < bound.parameters.size(); ++i) {
    values_[i] = records.parameter(bound.parameters[i]);
  }
  static_cast<const Blend*>(bound.view)->weights(values_, nodes_);
  for (const BoundBlend::Leaf& leaf : bound.leaves) {
    inputs_[leaf.input] = nodes_[leaf.node] + (leaf.repeats ? inputs_[leaf.input] : 0);
  }

  // Which inputs have weight differs from one character to the next, so this does not branch on it.
  double seconds = 0;
  double synced_weight = 0;
  float most = 0;
  std::size_t count = 0;
  for (std::size_t i = 0; i < bound.inputs.size(); ++i) {
    const float weight = inputs_[i];
    active_[count] = static_cast<std::uint16_t>(i);
    count += static_cast<std::size_t>(weight > 0);
    most = std::max(most, weight);
    const double duration = library.clips[bound.inputs[i].clip].timeline.duration;
    if (!bound.inputs[i].sync || duration == 0) continue;
    seconds += weight * duration;
    synced_weight += weight;
  }
  std::uint16_t leader = 0;
  for (std::size_t i = count; i-- > 0;)
    leader = inputs_[active_[i]] >= most - tie ? active_[i] : leader;
  mix_ = {std::span(inputs_).first(bound.inputs.size()), std::span(active_).first(count),
          synced_weight > 0 ? seconds / synced_weight : 0, leader};
  known_ = blend;
}

}  // namespace animkiln::detail
