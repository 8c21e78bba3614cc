#pragma once

#include <animkiln/pose_batch.h>

#include <array>
#include <cstddef>
#include <span>

#include "runtime/src/graph/playback.h"
#include "runtime/src/pose/sum_edit.h"

namespace animkiln::detail {

/// A node that waits for the kernel to hand it a pose.
struct PoseEdit {
  using Run = void (*)(const PoseEdit& edit, LocalPose pose);

  Run run = nullptr;
  NodeRecords* records = nullptr;
  const Library* library = nullptr;
  const Model* model = nullptr;
  std::size_t step = 0;
  RecordId node = no_record;
  bool additive = false;
};

/// Turns graphs of one model into steps, and hands them to the pose kernel a batch at a time.
class PoseQueue {
 public:
  /// The graph must stay as it is until its batch has run, which may be now or at `flush`.
  /// `last` follows the graph's own steps.
  void add(const Playback& playback, const Model& model, std::span<Matrix> matrices,
           std::span<float> morphs, std::span<const std::uint8_t> lod = {},
           std::span<const PoseStep> last = {});
  void flush(const Model& model);
  /// The characters that wait, which are fewer than `pose_batch_size`.
  std::size_t size() const { return job_count_; }

  /// For a queue without jobs: one graph's steps, until the next call or `clear`.
  std::span<PoseStep> flatten(const Playback& playback, const Model& model);
  /// Runs those: see `blend_steps`.
  void blend(const Model& model, const Activity& parts, float* result);
  void clear();

  /// Takes as much memory as another queue has needed.
  void reserve_like(const PoseQueue& other);
  void reserve_slots(const Model& model, std::size_t slots) {
    scratch_.reserve(pose_scratch_size(model, slots));
  }

 private:
  friend class Flattener;

  std::span<float> scratch_for(const Model& model);

  Vector<PoseStep> steps_;
  Vector<PoseEdit> edits_;
  Vector<float> scratch_;
  std::array<PoseJob, pose_batch_size> jobs_;
  std::array<std::size_t, pose_batch_size> step_ends_{};
  Vector<Vector<float>> masks_;  ///< Products of masks. The first `mask_count_` are in use.
  std::size_t mask_count_ = 0;
  std::size_t job_count_ = 0;
  std::size_t slots_ = 1;
};

}  // namespace animkiln::detail
