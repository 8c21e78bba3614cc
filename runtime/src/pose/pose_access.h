#pragma once

#include <animkiln/clip.h>
#include <animkiln/model.h>

#include <algorithm>

#include "runtime/src/pose/activity.h"

namespace animkiln::detail {

/// The twin of the schema's `Block`.
struct BlockEntry {
  double start;
  float inverse_duration;
  std::uint32_t offset;
};

/// A moment of a clip: its block, and how far through that it lies, from 0 to 1.
struct BlockMoment {
  const std::byte* block = nullptr;
  float fraction = 0;
};

/// What the kernels need from inside the views.
struct PoseAccess {
  static ChannelLayout layout(const Model& model) {
    return {model.joint_count(), model.morph_count()};
  }
  static std::span<const std::uint16_t> depths(const Model& model) { return model.depths_; }
  static std::size_t max_depth(const Model& model) { return model.max_depth_; }
  static const Activity& activity(const Clip& clip) {
    return *static_cast<const Activity*>(clip.activity_);
  }
  static bool spins(const Clip& clip) { return clip.spins_; }

  /// Clamps the time, and takes NaN as 0.
  static BlockMoment locate(const Clip& clip, double time) {
    const auto* block = reinterpret_cast<const BlockEntry*>(clip.blocks_);
    // Just short of a step counts as having reached it.
    const double reached = time + time_epsilon;
    for (std::uint32_t count = clip.block_count_; count > 1; count -= count / 2) {
      block += block[count / 2].start <= reached ? count / 2 : 0;
    }
    const float fraction = static_cast<float>((time - block->start) * block->inverse_duration);
    return {clip.block_data_ + block->offset, std::min(1.0F, std::max(0.0F, fraction))};
  }
};

}  // namespace animkiln::detail
