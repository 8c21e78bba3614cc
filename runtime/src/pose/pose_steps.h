#pragma once

#include <animkiln/pose_batch.h>

// What makes a step count. Both ways of running a job follow these, to give the same bits.
namespace animkiln::detail {

inline std::size_t last_slot(const PoseStep& step) {
  using Kind = PoseStep::Kind;
  return step.slot + (step.kind == Kind::sample || step.kind == Kind::edit ? 0U : 1U);
}

inline float usable_weight(const PoseStep& step, const Model& model) {
  const bool has_mask = step.mask.empty() || step.mask.size() >= model.joint_count();
  return has_mask && step.weight > 1e-12F && step.weight < 1e12F ? step.weight : 0;
}

inline bool is_valid(const PoseStep& step, const Model& model, std::size_t slot_count) {
  using Kind = PoseStep::Kind;
  if (last_slot(step) >= slot_count) return false;
  if (step.kind == Kind::edit) return step.edit != nullptr;
  if (step.kind == Kind::sample)
    return usable_weight(step, model) > 0 && (step.clip == nullptr || step.clip->fits(model));
  return step.kind < Kind::edit;
}

}  // namespace animkiln::detail
