#include <animkiln/pose_batch.h>

#include <algorithm>

#include "runtime/src/math/simd_targets.h"
#include "runtime/src/pose/batch_edit.h"
#include "runtime/src/pose/batch_scratch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/pose/pose_batch.cpp"
#include <hwy/foreach_target.h>

#include "runtime/src/pose/batch_passes-inl.h"

// Runs the jobs of a batch in step: each round takes the next step of every lane that wants the
// same thing done to the same slot, and the other lanes sit it out.
HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

using Kind = PoseStep::Kind;

class Batch {
 public:
  Batch(const Model& model, const BatchScratch& scratch, std::span<const PoseJob> jobs)
      : model_(model), scratch_(scratch), jobs_(jobs), passes_(model, scratch) {
    for (std::size_t lane = 0; lane < jobs.size(); ++lane) {
      pending_[lane] = jobs[lane].steps;
      std::size_t steps = 0;
      for (const PoseStep& step : jobs[lane].steps) {
        if (!is_valid(step)) continue;
        if (step.kind == Kind::edit) passes_.expect(scale_components);
        if (step.kind == Kind::sample && step.clip != nullptr) {
          passes_.expect(PoseAccess::components(*step.clip));
        }
        is_plain_ &= step.kind == Kind::sample && step.slot == 0 && ++steps <= 2;
        slots_ = std::max<std::size_t>(slots_, last_slot(step) + 1);
      }
    }
  }

  void run() {
    Round round;
    if (is_plain_) {
      // Two samples at most, as in a crowd: blend them on the way to the matrices.
      Round second;
      if (next(round)) passes_.decode(round, scratch_.decoded());
      if (next(second)) passes_.decode(second, scratch_.slot(0));
      return passes_.finish_samples(round, second, jobs_);
    }
    for (std::size_t slot = 0; slot < slots_; ++slot)
      std::fill_n(scratch_.totals(slot), lanes, 0.0F);
    while (next(round)) run(round);
    passes_.finish_slot(jobs_);
  }

 private:
  static std::size_t last_slot(const PoseStep& step) {
    return step.slot + (step.kind == Kind::sample || step.kind == Kind::edit ? 0U : 1U);
  }

  bool is_valid(const PoseStep& step) const {
    if (last_slot(step) >= scratch_.slot_count) return false;
    if (step.kind == Kind::edit) return step.edit != nullptr;
    if (step.kind == Kind::sample) {
      return usable_weight(step) > 0 && (step.clip == nullptr || step.clip->fits(model_));
    }
    return step.kind < Kind::edit;
  }

  bool next(Round& round) {
    // Samples go first, so that lanes with more of them catch up and share the later rounds.
    const PoseStep* leader = nullptr;
    for (std::span<const PoseStep>& steps : pending_) {
      while (!steps.empty() && !is_valid(steps.front())) steps = steps.subspan(1);
      if (steps.empty()) continue;
      const PoseStep& step = steps.front();
      if (leader == nullptr || (step.kind == Kind::sample) > (leader->kind == Kind::sample) ||
          (step.kind == Kind::sample && step.slot < leader->slot)) {
        leader = &step;
      }
    }
    round = {.leader = leader};
    for (std::size_t lane = 0; leader != nullptr && lane < lanes; ++lane) {
      std::span<const PoseStep>& steps = pending_[lane];
      if (steps.empty() || steps.front().kind != leader->kind || steps.front().slot != leader->slot)
        continue;
      round.steps[lane] = &steps.front();
      round.weights[lane] = usable_weight(steps.front());
      steps = steps.subspan(1);
    }
    return leader != nullptr;
  }

  float usable_weight(const PoseStep& step) const {
    const bool has_mask = step.mask.empty() || step.mask.size() >= model_.joint_count();
    return has_mask && step.weight > 1e-12F && step.weight < 1e12F ? step.weight : 0;
  }

  void run(const Round& round) {
    const std::size_t slot = round.leader->slot;
    if (round.leader->kind == Kind::sample) {
      passes_.decode(round, scratch_.decoded());
      return passes_.add_sample(round);
    }
    if (round.leader->kind == Kind::mix) passes_.add_slot(round);
    if (round.leader->kind == Kind::override_layer || round.leader->kind == Kind::additive_layer) {
      passes_.lay_over(round);
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (round.steps[lane] == nullptr) continue;
      if (round.leader->kind != Kind::edit) {
        scratch_.totals(slot + 1)[lane] = 0;
        continue;
      }
      edit_lane(model_, *round.steps[lane], scratch_.slot(slot) + lane, lanes,
                scratch_.totals(slot)[lane], {scratch_.edited(), LocalPose::size_for(model_)});
      scratch_.totals(slot)[lane] = 1;
    }
  }

  const Model& model_;
  const BatchScratch& scratch_;
  std::span<const PoseJob> jobs_;
  Passes passes_;
  std::span<const PoseStep> pending_[lanes];
  std::size_t slots_ = 1;
  bool is_plain_ = true;
};

void run_jobs(const Model& model, const BatchScratch& scratch, std::span<const PoseJob> jobs) {
  for (std::size_t first = 0; first < jobs.size(); first += lanes) {
    Batch(model, scratch, jobs.subspan(first, std::min(lanes, jobs.size() - first))).run();
  }
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln {

namespace detail {
HWY_EXPORT(run_jobs);
}

std::size_t pose_scratch_size(const Model& model, std::size_t slots) {
  return detail::BatchScratch::size(model, std::max<std::size_t>(slots, 1));
}

bool pose_batch(const Model& model, std::span<const PoseJob> jobs, std::span<float> scratch) {
  using namespace detail;
  const auto has_room = [&](const PoseJob& job) {
    return job.matrices.size() >= model.joint_count() &&
           (job.morphs.empty() || job.morphs.size() >= model.morph_count());
  };
  if (scratch.size() < pose_scratch_size(model, 1) ||
      !std::all_of(jobs.begin(), jobs.end(), has_room)) {
    return false;
  }
  HWY_DYNAMIC_DISPATCH(run_jobs)(model, BatchScratch(model, scratch), jobs);
  return true;
}

}  // namespace animkiln
#endif
