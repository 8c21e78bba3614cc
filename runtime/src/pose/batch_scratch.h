#pragma once

#include <animkiln/pose_batch.h>

#include <cstdint>

#include "runtime/src/pose/pose_access.h"

namespace animkiln::detail {

/// How `pose_batch` divides the caller's scratch. An SoA buffer holds each channel for every lane,
/// as its difference from the rest pose; a slot is a buffer, followed by each lane's sum of
/// weights.
struct BatchScratch {
  static constexpr std::size_t alignment = 64 / sizeof(float);

  static std::size_t size(const Model& model, std::size_t slots) {
    const BatchScratch sizes(model);
    return alignment + sizes.slots_at_ + slots * sizes.slot_size_;
  }

  /// The floats must be at least `size(model, 1)`.
  BatchScratch(const Model& model, std::span<float> floats) : BatchScratch(model) {
    const auto address = reinterpret_cast<std::uintptr_t>(floats.data()) / sizeof(float);
    start_ = floats.data() + (alignment - address % alignment);
    slot_count = (floats.size() - alignment - slots_at_) / slot_size_;
  }

  /// The buffer that clips are decoded into.
  float* decoded() const { return start_; }
  /// The model-space matrices of the current joint's ancestors, by depth.
  float* ancestors() const { return start_ + buffer_size_; }
  /// Where the lanes without a job write.
  Matrix* spare_matrices() const { return reinterpret_cast<Matrix*>(start_ + spare_at_); }
  /// One character's pose, for an `edit` step.
  float* edited() const { return start_ + edited_at_; }
  float* slot(std::size_t index) const { return start_ + slots_at_ + index * slot_size_; }
  float* totals(std::size_t index) const { return slot(index) + buffer_size_; }

  std::size_t slot_count = 0;

 private:
  static std::size_t padded(std::size_t floats) { return (floats / alignment + 1) * alignment; }

  explicit BatchScratch(const Model& model)
      : buffer_size_(LocalPose::size_for(model) * pose_batch_size),
        slot_size_(buffer_size_ + pose_batch_size),
        spare_at_(buffer_size_ + (PoseAccess::max_depth(model) + 1) * 12 * pose_batch_size),
        edited_at_(spare_at_ + padded(model.joint_count() * 12)),
        slots_at_(edited_at_ + padded(LocalPose::size_for(model))) {}

  std::size_t buffer_size_;
  std::size_t slot_size_;
  std::size_t spare_at_;
  std::size_t edited_at_;
  std::size_t slots_at_;
  float* start_ = nullptr;
};

}  // namespace animkiln::detail
