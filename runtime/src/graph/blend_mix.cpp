#include "runtime/src/graph/blend_mix.h"

#include <algorithm>

namespace animkiln::detail {

// Weights that differ by no more than rounding are a tie, which the first listed wins.
constexpr float tie = 1e-6F;

void BlendMixer::work_out(const Cells& cells, const Library& library, std::uint32_t blend) {
  const BoundBlend& bound = library.blends[blend];
  for (std::size_t i = 0; i < bound.parameters.size(); ++i) {
    values_[i] = cells.parameter(bound.parameters[i]);
  }
  bound.view->weights(values_, nodes_);
  std::fill_n(inputs_.begin(), bound.inputs.size(), 0.0F);
  for (const BoundBlend::Leaf& leaf : bound.leaves) inputs_[leaf.input] += nodes_[leaf.node];

  double seconds = 0;
  double synced_weight = 0;
  std::size_t leader = 0;
  for (std::size_t i = 0; i < bound.inputs.size(); ++i) {
    if (inputs_[i] == 0) continue;
    if (inputs_[i] > inputs_[leader] + tie) leader = i;
    const double duration = library.clips[bound.inputs[i].clip].timeline.duration;
    if (!bound.inputs[i].sync || duration == 0) continue;
    seconds += inputs_[i] * duration;
    synced_weight += inputs_[i];
  }
  mix_ = {std::span(inputs_).first(bound.inputs.size()),
          synced_weight > 0 ? seconds / synced_weight : 0, static_cast<std::uint16_t>(leader)};
  known_ = blend;
}

}  // namespace animkiln::detail
