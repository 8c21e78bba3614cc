#include <animkiln/pose_batch.h>
#include <animkiln/skinning.h>

#include <algorithm>
#include <utility>

#include "runtime/src/pose/batch_edit.h"
#include "runtime/src/pose/batch_scratch.h"
#include "runtime/src/pose/pose_alone.h"
#include "runtime/src/pose/pose_steps.h"
#include "runtime/src/simd/targets.h"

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
  Batch(const Model& model, const BatchScratch& scratch, std::span<const PoseJob* const> jobs)
      : model_(model), scratch_(scratch), passes_(model, scratch, jobs) {
    for (std::size_t lane = 0; lane < jobs.size(); ++lane) admit(lane, jobs[lane]->steps);
  }

  void run() {
    // A crowd's samples are blended on the way to the matrices, without a slot.
    if (all_plain_) {
      passes_.decode(plain_[0], scratch_.decoded());
      if (plain_[1].leader != nullptr) passes_.decode(plain_[1], scratch_.slot(0));
      return passes_.finish_samples(plain_[0], plain_[1]);
    }
    for (std::size_t slot = 0; slot < slots_; ++slot)
      std::fill_n(scratch_.totals(slot), lanes, 0.0F);
    for (Round round; next(round);) run(round);
    passes_.finish_slot(plain_[0]);
  }

 private:
  /// A lane is plain if it has two samples at most, and nothing else. Its weights are made to sum
  /// to exactly 1, so that it gives the same bits in a batch of any kind.
  void admit(std::size_t lane, std::span<const PoseStep> steps) {
    pending_[lane] = steps;
    std::size_t count = 0;
    bool plain = true;
    for (const PoseStep& step : steps) {
      if (!is_valid(step)) {
        all_valid_ = false;
        continue;
      }
      passes_.expect(step);
      slots_ = std::max(slots_, last_slot(step) + 1);
      plain = plain && step.kind == Kind::sample && step.slot == 0 && count < 2;
      if (plain) plain_[count].leader = plain_[count].steps[lane] = &step;
      ++count;
    }
    all_plain_ &= plain;
    if (!plain) {
      plain_[0].steps[lane] = plain_[1].steps[lane] = nullptr;
      return;
    }
    const float first = count == 2 ? plain_[0].steps[lane]->weight : 1;
    plain_[0].weights[lane] = count == 2 ? first / (first + plain_[1].steps[lane]->weight) : 1;
    plain_[1].weights[lane] = 1 - plain_[0].weights[lane];
  }

  bool is_valid(const PoseStep& step) const {
    return detail::is_valid(step, model_, scratch_.slot_count);
  }

  bool next(Round& round) {
    // Samples go first, so that lanes with more of them catch up and share the later rounds.
    const PoseStep* leader = nullptr;
    for (std::span<const PoseStep>& steps : pending_) {
      while (!all_valid_ && !steps.empty() && !is_valid(steps.front())) steps = steps.subspan(1);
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
      round.weights[lane] = usable_weight(steps.front(), model_);
      for (const Round& plain : plain_) {
        if (plain.steps[lane] == &steps.front()) round.weights[lane] = plain.weights[lane];
      }
      steps = steps.subspan(1);
    }
    return leader != nullptr;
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
  Passes passes_;
  std::span<const PoseStep> pending_[lanes];
  std::size_t slots_ = 1;
  Round plain_[2];
  bool all_plain_ = true;
  bool all_valid_ = true;
};

bool suits_lanes(const PoseJob& job) {
  return job.lod.empty() &&
         std::all_of(job.steps.begin(), job.steps.end(), [](const PoseStep& step) {
           return step.clip == nullptr || step.kind != Kind::sample ||
                  codecs[PoseAccess::codec(*step.clip)]->decode_lanes != nullptr;
         });
}

void run_jobs(const Model& model, const BatchScratch& scratch, std::span<const PoseJob> jobs) {
  const auto skin = [](const PoseJob& job) {
    if (!job.skinning.empty()) skinning_matrices(job.skin, job.matrices, job.skinning);
  };
  const PoseJob* waiting[lanes];
  std::size_t count = 0;
  const auto run_waiting = [&] {
    // A batch costs the same however full it is.
    const bool together = count > lanes * 3 / 4;
    if (together) Batch(model, scratch, {waiting, count}).run();
    for (const PoseJob* job : std::span(waiting, std::exchange(count, 0))) {
      if (!together) pose_alone(model, *job, scratch);
      skin(*job);
    }
  };
  for (const PoseJob& job : jobs) {
    if (suits_lanes(job)) {
      waiting[count++] = &job;
      if (count == lanes) run_waiting();
    } else {
      pose_alone(model, job, scratch);
      skin(job);
    }
  }
  run_waiting();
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
           (job.morphs.empty() || job.morphs.size() >= model.morph_count()) &&
           (job.lod.empty() || job.lod.size() >= model.joint_count()) &&
           (job.skinning.empty() || job.skinning.size() >= job.skin.joints.size());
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
