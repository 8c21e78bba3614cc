#pragma once

#include <animkiln/pose_batch.h>

#include <cstdint>

#include "runtime/src/pose/pose_access.h"

namespace animkiln::detail {

/// How `pose_batch` divides the caller's scratch. Each pose in it is laid out as a `LocalPose`, and
/// holds differences from the rest pose.
struct BatchScratch {
  static constexpr std::size_t alignment = 64 / sizeof(float);

  static std::size_t size(const Model& model, std::size_t slots) {
    const BatchScratch sizes(model);
    return alignment + sizes.slots_at_ + (slots - 1) * sizes.pose_size_;
  }

  /// The floats must be at least `size(model, 1)`.
  BatchScratch(const Model& model, std::span<float> floats) : BatchScratch(model) {
    const auto address = reinterpret_cast<std::uintptr_t>(floats.data()) / sizeof(float);
    start_ = floats.data() + (alignment - address % alignment);
    slot_count = 1 + (floats.size() - alignment - slots_at_) / pose_size_;
  }

  /// Slot 0 of one of the jobs that are composed together.
  float* result(std::size_t lane) const { return start_ + lane * pose_size_; }
  /// A pose for any one step to use.
  float* spare() const { return result(pose_batch_size); }
  /// The model-space matrices of the current joint's ancestors, by depth.
  float* ancestors() const { return result(pose_batch_size + 1); }
  /// Where the lanes without a job write.
  Matrix* spare_matrices() const { return reinterpret_cast<Matrix*>(start_ + matrices_at_); }
  /// From 1 on.
  float* slot(std::size_t index) const { return start_ + slots_at_ + (index - 1) * pose_size_; }

  std::size_t slot_count = 0;

 private:
  static std::size_t padded(std::size_t floats) { return (floats / alignment + 1) * alignment; }

  explicit BatchScratch(const Model& model)
      : pose_size_(LocalPose::size_for(model)),
        matrices_at_((pose_batch_size + 1) * pose_size_ +
                     (PoseAccess::max_depth(model) + 1) * 12 * pose_batch_size),
        slots_at_(matrices_at_ + padded(model.joint_count() * 12)) {}

  std::size_t pose_size_;
  std::size_t matrices_at_;
  std::size_t slots_at_;
  float* start_ = nullptr;
};

}  // namespace animkiln::detail
