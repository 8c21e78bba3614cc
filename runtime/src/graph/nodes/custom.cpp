#include <cmath>

#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/flatten.h"

// A game's own node: a mixer with callbacks. `asset` indexes `Library::types`, and its extras hold
// the game's state.
namespace animkiln::detail {

struct SteeringAccess {
  static Steering make(const NodeRecords& records) { return Steering(records); }
};

namespace {

template <std::size_t Capacity, class Use>
HWY_NOINLINE void with_copy(NodeRecords& records, const NodeRecord& custom, std::size_t size,
                            Use use) {
  alignas(64) std::byte state[Capacity];
  records.read_extras(custom, state, size);
  use(state);
  records.write_extras(custom, state, size);
}

/// Gathers the state from its records, and puts it back. Only a large state takes a large frame,
/// which a fiber's stack may not have.
template <class Use>
void with_state(NodeRecords& records, const NodeRecord& custom, const NodeType& type, Use use) {
  constexpr std::size_t small = 1024;
  type.size <= small ? with_copy<small>(records, custom, type.size, use)
                     : with_copy<max_node_state>(records, custom, type.size, use);
}

RootMotionDelta advance_custom(Advancer& advancer, RecordId id, const Interval& interval) {
  NodeRecords& records = advancer.records;
  const NodeRecord& custom = records[id];
  const NodeType& type = advancer.library.types[custom.asset]->hooks;
  if (type.steer == nullptr) return advance_mixer(advancer, id, interval);
  Vector<float>& weights = advancer.scratch.weights;
  weights.clear();
  for (RecordId input = custom.first; input != no_record; input = records[input].next) {
    weights.push_back(records[input].weight);
  }
  Steering steering = SteeringAccess::make(records);
  steering.dt = interval.dt;
  steering.weights = weights;
  with_state(records, custom, type, [&](void* state) { type.steer(state, steering); });
  const float* weight = weights.data();
  for (RecordId input = custom.first; input != no_record; input = records[input].next, ++weight) {
    if (std::isfinite(*weight) && *weight >= 0) records[input].weight = *weight;
  }
  return advance_mixer(advancer, id, interval);
}

bool edits_pose(const Playback& playback, RecordId id) {
  return playback.library.types[playback.records[id].asset]->hooks.pose != nullptr;
}

/// A pose callback always makes a pose. With no weight in its inputs, it is of the sort that they
/// are.
Coverage custom_coverage(const Playback& playback, RecordId id) {
  Coverage all = coverage_of_inputs(playback, id);
  if (!edits_pose(playback, id)) return all;
  if (!all.overrides && !all.adds) {
    for_each_input(playback, playback.records[id], [&](RecordId input, float share) {
      if (share == 0) all.include(coverage_of(playback, input));
    });
    all.adds &= !all.overrides;
  }
  return {all.overrides || !all.adds, all.adds};
}

/// A slot holds a pose as its difference from rest, which is how an additive layer reads it too,
/// but for the scale: there it reads a factor less 1. This rewrites a pose's scale in that form.
void to_additive_scale(const Model& model, LocalPose pose) {
  const auto convert = [](float scale, float rest) {
    return rest != 0 ? rest + scale / rest - 1 : 0;
  };
  for (std::size_t joint = 0; joint < model.joint_count(); ++joint) {
    const Vec3 rest = model.rest(joint).scale;
    Transform local = pose.joint(joint);
    if (local.scale == rest) continue;
    local.scale = {convert(local.scale.x, rest.x), convert(local.scale.y, rest.y),
                   convert(local.scale.z, rest.z)};
    pose.set_joint(joint, local);
  }
}

void run_pose_callback(const PoseEdit& edit, LocalPose pose) {
  const NodeRecord& custom = (*edit.records)[edit.node];
  const NodeType& type = edit.library->types[custom.asset]->hooks;
  with_state(*edit.records, custom, type,
             [&](void* state) { type.pose(state, *edit.model, pose); });
  if (edit.additive) to_additive_scale(*edit.model, pose);
}

void emit_custom_pose(Flattener& flattener, RecordId id, std::size_t slot, bool additive) {
  flattener.pose_of_sum(slot, [&](PoseSum& sum) { flattener.add_inputs(id, 1, sum); });
  if (edits_pose(flattener.playback, id)) flattener.edit(id, slot, additive, run_pose_callback);
}

/// Over inputs of both sorts, the callback edits those that override, and the rest pass it by.
void emit_mixed_inputs(Flattener& flattener, RecordId id, float weight, PoseSum& sum) {
  if (sum.takes == PoseSum::Takes::additives) return flattener.add_inputs(id, weight, sum);
  PoseSum inputs{PoseSum::Takes::overrides, flattener.spare_slot(sum.slot)};
  flattener.add_inputs(id, 1, inputs);
  if (inputs.overriding > 0) {
    flattener.edit(id, inputs.slot, false, run_pose_callback);
    flattener.push(PoseStep::Kind::mix, sum.slot, weight * inputs.overriding);
  }
  sum.overriding += weight * inputs.overriding;
  sum.additive += weight * inputs.additive;
  sum.has_overlays |= inputs.has_overlays;
}

void emit_custom(Flattener& flattener, RecordId id, float weight, PoseSum& sum) {
  if (!edits_pose(flattener.playback, id)) return flattener.add_inputs(id, weight, sum);
  if (sum.takes == PoseSum::Takes::base) return flattener.add_pose(id, false, weight, sum);
  const Coverage coverage = custom_coverage(flattener.playback, id);
  if (coverage.opaque()) return flattener.add_pose(id, false, weight, sum);
  if (!coverage.overrides) return flattener.add_pose(id, true, weight, sum);
  emit_mixed_inputs(flattener, id, weight, sum);
}

void emit_custom_overlays(Flattener& flattener, RecordId id, std::size_t slot, float weight,
                          std::span<const float> mask) {
  if (edits_pose(flattener.playback, id)) {
    const Coverage coverage = custom_coverage(flattener.playback, id);
    if (coverage.overrides != coverage.adds) return;
  }
  flattener.add_overlays_of_inputs(id, slot, weight, mask);
}

std::string_view custom_name(const Library& library, const NodeRecord& custom) {
  return library.types[custom.asset]->name;
}

}  // namespace

constinit const NodeOps custom_node{
    .listed_as = NodeKind::custom,
    .inputs = Inputs::weighted,
    .has_extras = true,
    .advance = advance_custom,
    .emit = emit_custom,
    .emit_pose = emit_custom_pose,
    .emit_overlays = emit_custom_overlays,
    .coverage = custom_coverage,
    .name = custom_name,
};

}  // namespace animkiln::detail

float animkiln::Steering::parameter(Name name) const { return records_->parameter(name); }
