#include "runtime/src/graph/flatten.h"

#include <algorithm>
#include <functional>

namespace animkiln::detail {

Coverage coverage_of(const Playback& playback, RecordId id) {
  const auto coverage = ops_of(playback.records[id].kind).coverage;
  return coverage != nullptr ? coverage(playback, id) : coverage_of_inputs(playback, id);
}

Coverage coverage_of_inputs(const Playback& playback, RecordId id) {
  Coverage all;
  for_each_input(playback, playback.records[id], [&](RecordId input, float share) {
    if (share > 0) all.include(coverage_of(playback, input));
  });
  all.shows_below |= !all.overrides && !all.adds;
  return all;
}

void Flattener::add_inputs(RecordId id, float weight, PoseSum& sum) {
  bool any = false;
  for_each_input(playback, records[id], [&](RecordId input, float share) {
    if (weight * share <= 0) return;
    add(input, weight * share, sum);
    any = true;
  });
  if (!any && sum.takes == PoseSum::Takes::base) push(PoseStep::Kind::sample, sum.slot, weight);
}

void Flattener::add_pose(RecordId id, bool additive, float weight, PoseSum& sum) {
  (additive ? sum.additive : sum.overriding) += weight;
  if (additive != (sum.takes == PoseSum::Takes::additives)) return;
  pose(id, spare_slot(sum.slot), additive);
  push(PoseStep::Kind::mix, sum.slot, weight);
}

void Flattener::add_overlays(RecordId id, std::size_t slot, float weight,
                             std::span<const float> mask) {
  const auto emit = ops_of(records[id].kind).emit_overlays;
  emit != nullptr ? emit(*this, id, slot, weight, mask)
                  : add_overlays_of_inputs(id, slot, weight, mask);
}

void Flattener::add_overlays_of_inputs(RecordId id, std::size_t slot, float weight,
                                       std::span<const float> mask) {
  for_each_input(playback, records[id], [&](RecordId input, float share) {
    if (share > 0) add_overlays(input, slot, weight * share, mask);
  });
}

void Flattener::edit(RecordId id, std::size_t slot, bool additive, PoseEdit::Run run) {
  queue_.edits_.push_back(
      {run, &records, &playback.library, &model_, queue_.steps_.size(), id, additive});
  push(PoseStep::Kind::edit, slot, 1).edit = [](void* context, LocalPose pose) {
    const PoseEdit& waiting = *static_cast<const PoseEdit*>(context);
    waiting.run(waiting, pose);
  };
}

std::span<const float> Flattener::multiply(std::span<const float> a, std::span<const float> b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  if (queue_.mask_count_ == queue_.masks_.size()) queue_.masks_.emplace_back();
  Vector<float>& product = queue_.masks_[queue_.mask_count_++];
  product.resize(std::min(a.size(), b.size()));
  std::ranges::transform(a, b, product.begin(), std::multiplies());
  return product;
}

}  // namespace animkiln::detail
