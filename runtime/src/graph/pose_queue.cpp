#include "runtime/src/graph/pose_queue.h"

#include <algorithm>

#include "runtime/src/graph/flatten.h"

namespace animkiln::detail {

void PoseQueue::add(const Playback& playback, const Model& model, std::span<Matrix> matrices,
                    std::span<float> morphs, std::span<const std::uint8_t> lod,
                    std::span<const PoseStep> last) {
  if (playback.records.root != no_record)
    Flattener(playback, model, *this).pose(playback.records.root, 0);
  for (const PoseStep& step : last) steps_.push_back(step);
  jobs_[job_count_].matrices = matrices;
  jobs_[job_count_].morphs = morphs;
  jobs_[job_count_].lod = lod;
  step_ends_[job_count_] = steps_.size();
  if (++job_count_ == jobs_.size()) flush(model);
}

void PoseQueue::flush(const Model& model) {
  if (job_count_ == 0) return;
  // Only now have the arrays stopped moving.
  for (PoseEdit& edit : edits_) steps_[edit.step].context = &edit;
  for (std::size_t job = 0, begin = 0; job < job_count_; begin = step_ends_[job++]) {
    jobs_[job].steps = std::span(steps_).subspan(begin, step_ends_[job] - begin);
  }
  pose_batch(model, std::span(jobs_).first(job_count_), scratch_for(model));
  clear();
}

std::span<float> PoseQueue::scratch_for(const Model& model) {
  const std::size_t needed = pose_scratch_size(model, slots_);
  if (scratch_.size() < needed) scratch_.resize(needed);
  return std::span(scratch_).first(needed);
}

std::span<PoseStep> PoseQueue::flatten(const Playback& playback, const Model& model) {
  clear();
  if (playback.records.root != no_record)
    Flattener(playback, model, *this).pose(playback.records.root, 0);
  for (PoseEdit& edit : edits_) steps_[edit.step].context = &edit;
  return steps_;
}

void PoseQueue::blend(const Model& model, const Activity& parts, float* result) {
  blend_steps(model, steps_, parts, scratch_for(model), result);
}

void PoseQueue::clear() {
  steps_.clear();
  edits_.clear();
  job_count_ = 0;
  mask_count_ = 0;
  slots_ = 1;
}

void PoseQueue::reserve_like(const PoseQueue& other) {
  // Fades come and go, so there is room for more steps than any batch has had yet.
  constexpr std::size_t usual_steps = 8 * pose_batch_size;
  steps_.reserve(std::max(other.steps_.capacity(), usual_steps));
  edits_.reserve(other.edits_.capacity());
  scratch_.reserve(other.scratch_.capacity());
  masks_.resize(std::max(masks_.size(), other.masks_.size()));
  for (std::size_t i = 0; i < other.masks_.size(); ++i)
    masks_[i].reserve(other.masks_[i].capacity());
}

}  // namespace animkiln::detail
