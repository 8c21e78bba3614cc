#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/flatten.h"
#include "runtime/src/pose/layer_edits.h"

// A layer: `asset` indexes `Library::masks`. If it is `numbered`, `detail` is its number.
namespace animkiln::detail {
namespace {

RootMotionDelta advance_layer(Advancer& advancer, RecordId id, const Interval& interval) {
  const NodeRecords& records = advancer.records;
  const NodeRecord& layer = records[id];
  const float weight = layer_weight(records, advancer.library, layer);
  const RootMotionDelta base = advancer.advance(layer.first, interval);
  const Share share{interval.share, weight};
  const float strength = weight * advancer.library.masks[layer.asset].root_share;
  const Interval::Traits traits =
      (weight == 0 ? Interval::weightless : 0) | (strength == 0 ? Interval::no_root_motion : 0);
  const RootMotionDelta overlay =
      advancer.advance(records[layer.first].next, interval.for_input(share, traits));
  if (strength == 0 || overlay.cover == 0) return base;
  RootMotionDelta delta;
  delta.mix_in(base,
               1 - strength * std::min(overlay.cover / static_cast<float>(interval.dt), 1.0F));
  delta.mix_in(overlay, strength);
  return delta;
}

Coverage layer_coverage(const Playback& playback, RecordId id) {
  const NodeRecord& layer = playback.records[id];
  Coverage all = coverage_of(playback, layer.first);
  if (!all.opaque() && layer_weight(playback.records, playback.library, layer) > 0) {
    all.include(coverage_of(playback, playback.records[layer.first].next));
  }
  return all;
}

void push_layer(Flattener& flattener, const NodeRecord& layer, bool additive, std::size_t slot,
                float weight, std::span<const float> mask) {
  const auto push_edit = [&](const SumEdit& edit) {
    PoseStep& step = flattener.push(edit_layer, slot, weight);
    step.mask = mask;
    step.context = const_cast<SumEdit*>(&edit);
  };
  if (mask.size() > flattener.model().joint_count())
    push_edit(additive ? add_masked_morphs : override_masked_morphs);
  if (layer.model_space) push_edit(additive ? add_in_model_space : override_in_model_space);
  using Kind = PoseStep::Kind;
  flattener.push(additive ? Kind::additive_layer : Kind::override_layer, slot, weight).mask = mask;
}

/// `share` and `outer_mask` are those of the layers that this one lies on.
void emit_overlay(Flattener& flattener, const NodeRecord& layer, std::size_t slot, float share,
                  std::span<const float> outer_mask) {
  const Library& library = flattener.playback.library;
  const float weight = share * layer_weight(flattener.records, library, layer);
  if (weight == 0) return;
  const RecordId overlay = flattener.records[layer.first].next;
  const std::span<const float> mask =
      flattener.multiply(outer_mask, library.masks[layer.asset].weights);
  PoseSum sum{PoseSum::Takes::overrides, flattener.spare_slot(slot)};
  flattener.add(overlay, 1, sum);
  if (sum.overriding > 0)
    push_layer(flattener, layer, false, slot, weight * std::min(sum.overriding, 1.0F), mask);
  if (sum.additive > 0) {
    PoseSum differences{PoseSum::Takes::additives, flattener.spare_slot(slot)};
    flattener.add(overlay, 1, differences);
    push_layer(flattener, layer, true, slot, weight * std::min(sum.additive, 1.0F), mask);
  }
  if (sum.has_overlays) flattener.add_overlays(overlay, slot, weight, mask);
}

void emit_layer_pose(Flattener& flattener, RecordId id, std::size_t slot, bool /*additive*/) {
  flattener.pose(flattener.records[id].first, slot);
  emit_overlay(flattener, flattener.records[id], slot, 1, {});
}

// A layer whose base lets the pose below through has no pose of its own. The sum takes its base,
// and its overlay goes on top afterwards.
void emit_layer(Flattener& flattener, RecordId id, float weight, PoseSum& sum) {
  if (sum.takes == PoseSum::Takes::base || layer_coverage(flattener.playback, id).opaque()) {
    return flattener.add_pose(id, false, weight, sum);
  }
  sum.has_overlays = true;
  flattener.add(flattener.records[id].first, weight, sum);
}

void emit_layer_overlays(Flattener& flattener, RecordId id, std::size_t slot, float weight,
                         std::span<const float> mask) {
  if (layer_coverage(flattener.playback, id).opaque()) return;
  flattener.add_overlays(flattener.records[id].first, slot, weight, mask);
  emit_overlay(flattener, flattener.records[id], slot, weight, mask);
}

std::string_view mask_name(const Library& library, const NodeRecord& layer) {
  return library.masks[layer.asset].name;
}

}  // namespace

constinit const NodeOps layer_node{
    .listed_as = NodeKind::layer,
    .inputs = Inputs::layered,
    .advance = advance_layer,
    .emit = emit_layer,
    .emit_pose = emit_layer_pose,
    .emit_overlays = emit_layer_overlays,
    .coverage = layer_coverage,
    .name = mask_name,
};

}  // namespace animkiln::detail
