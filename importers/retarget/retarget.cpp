#include "importers/retarget/retarget.h"

#include <mutex>
#include <numeric>

#include "importers/compress/compress.h"
#include "importers/motion/frames.h"
#include "importers/retarget/creature_clip.h"
#include "importers/retarget/humanoid_clip.h"

namespace animkiln::importers {
namespace {

struct Job {
  source::Clip clip;
  std::shared_ptr<const RetargetRig> source, target;
  RigMatch match;
  bool keeps_contacts = true;
};

Sampler work_out_creature(const Job& job) {
  const auto reference_of = [](const RetargetRig& rig) {
    return rig.reference ? *rig.reference : bound_or_rest_pose(rig.model);
  };
  return retarget_creature({job.source->model, reference_of(*job.source)},
                           {job.target->model, reference_of(*job.target)}, job.match, job.clip);
}

Sampler work_out_humanoid(Job& job) {
  const RetargetRig &source = *job.source, &target = *job.target;
  const Body body = make_body(source.model, *source.roles, source.reference, job.clip);
  if (has_calibration_frame(source.model, *source.roles, job.clip))
    skip_calibration_frame(job.clip);
  return retarget_humanoid({source.model, body},
                           {target.model, make_body(target.model, *target.roles, target.reference)},
                           target.hull, job.match, job.clip, job.keeps_contacts);
}

class LazyClip {
 public:
  explicit LazyClip(Job job) : job_(std::move(job)) {}

  void sample(double time, source::Pose& pose) {
    std::call_once(once_, [this] {
      const bool are_humanoids = job_.source->roles && job_.target->roles;
      sampler_ = are_humanoids ? work_out_humanoid(job_) : work_out_creature(job_);
      job_ = {};  // The source's curves are no longer needed.
    });
    sampler_(time, pose);
  }

 private:
  Job job_;
  std::once_flag once_;
  Sampler sampler_;
};

}  // namespace

source::Clip retarget_clip(source::Clip clip, std::shared_ptr<const RetargetRig> source,
                           std::shared_ptr<const RetargetRig> target, const RigMatch& match,
                           bool keeps_contacts) {
  source::Clip result = clip;
  result.animated_joints.resize(target->model.joints.size());
  std::iota(result.animated_joints.begin(), result.animated_joints.end(), 0);
  result.rate = frame_rate(clip);
  result.keys = keyframes_of(clip).times;
  result.keys.erase(std::unique(result.keys.begin(), result.keys.end()), result.keys.end());
  result.sample = [lazy =
                       std::make_shared<LazyClip>(Job{std::move(clip), std::move(source),
                                                      std::move(target), match, keeps_contacts})](
                      double time, source::Pose& pose) { lazy->sample(time, pose); };
  return result;
}

}  // namespace animkiln::importers
