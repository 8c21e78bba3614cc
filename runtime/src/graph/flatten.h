#pragma once

#include <animkiln/pose_batch.h>

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "runtime/src/graph/walk.h"

namespace animkiln::detail {

/// Turns graphs of one model into steps, and hands them to the pose kernel a batch at a time.
class PoseQueue {
 public:
  /// The graph must stay as it is until its batch has run, which may be now or at `flush`.
  void add(const Playback& playback, const Model& model, std::span<Matrix> matrices,
           std::span<float> morphs);
  void flush(const Model& model);

  /// Takes as much memory as another queue has needed.
  void reserve_like(const PoseQueue& other);

 private:
  class Flattener;

  /// A custom node that waits for its pose.
  struct Edit {
    Cells* cells = nullptr;
    const NodeType* type = nullptr;
    const Model* model = nullptr;
    std::size_t step = 0;
    CellId node = no_cell;
    bool additive = false;
  };

  /// The product of two masks, which lasts until `flush`.
  std::span<const float> multiply(std::span<const float> a, std::span<const float> b);

  std::vector<PoseStep> steps_;
  std::vector<Edit> edits_;
  std::vector<float> scratch_;
  std::array<PoseJob, pose_batch_size> jobs_;
  std::array<std::size_t, pose_batch_size> step_ends_{};
  std::vector<std::vector<float>> masks_;  ///< The first `mask_count_` are in use.
  std::size_t mask_count_ = 0;
  std::size_t job_count_ = 0;
  std::size_t slots_ = 1;
};

}  // namespace animkiln::detail
