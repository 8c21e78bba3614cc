#include <animkiln/pose_batch.h>
#include <animkiln/skinning.h>

#include <algorithm>

#include "runtime/src/pose/batch_scratch.h"
#include "runtime/src/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/pose/pose_batch.cpp"
#include <hwy/foreach_target.h>

#include "runtime/src/pose/blender-inl.h"
#include "runtime/src/pose/compose-inl.h"
#include "runtime/src/pose/compose_lanes-inl.h"

// Each character is sampled and blended by itself. Then they are composed together, if there are
// enough to pay for the lanes that they leave empty.
HWY_BEFORE_NAMESPACE();
namespace animkiln::detail::HWY_NAMESPACE {
namespace {

void run_batch(const Model& model, const BatchScratch& scratch, std::span<const PoseJob> jobs) {
  Activity parts;
  JobPlan plans[character_lanes];
  for (std::size_t lane = 0; lane < jobs.size(); ++lane)
    plans[lane].read(model, jobs[lane], scratch.slot_count, parts);

  const bool together = jobs.size() > 1 && jobs.size() * 8 >= character_lanes * 5;
  Blender blender(model, parts, scratch);
  for (std::size_t lane = 0; lane < jobs.size(); ++lane) {
    if (lane + 1 < std::min(jobs.size(), character_lanes)) plans[lane + 1].prefetch_keys();
    float* result = scratch.result(together ? lane : 0);
    blender.run(jobs[lane], plans[lane], result);
    if (!together) compose_alone(model, parts, result, scratch.spare(), jobs[lane].matrices.data());
  }
#if HWY_TARGET != HWY_SCALAR
  if (together) LaneComposer(model, parts, scratch, jobs).run();
#endif
  for (const PoseJob& job : jobs) {
    if (!job.skinning.empty()) skinning_matrices(job.skin, job.matrices, job.skinning);
  }
}

void run_jobs(const Model& model, const BatchScratch& scratch, std::span<const PoseJob> jobs) {
  for (std::size_t first = 0; first < jobs.size(); first += character_lanes)
    run_batch(model, scratch, jobs.subspan(first, std::min(character_lanes, jobs.size() - first)));
}

void blend_job(const Model& model, const BatchScratch& scratch, const PoseJob& job, Activity parts,
               float* result) {
  JobPlan plan;
  plan.read(model, job, scratch.slot_count, parts);
  Blender(model, parts, scratch).run(job, plan, result);
}

}  // namespace
}  // namespace animkiln::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animkiln {

namespace detail {

HWY_EXPORT(run_jobs);
HWY_EXPORT(blend_job);

void blend_steps(const Model& model, std::span<const PoseStep> steps, Activity parts,
                 std::span<float> scratch, float* result) {
  HWY_DYNAMIC_DISPATCH(blend_job)(model, BatchScratch(model, scratch), {steps}, parts, result);
}

}  // namespace detail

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
