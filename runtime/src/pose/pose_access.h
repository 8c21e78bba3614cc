#pragma once

#include <animkiln/clip.h>
#include <animkiln/model.h>

#include "runtime/src/pose/activity.h"

namespace animkiln::detail {

/// What the kernels need from inside the views.
struct PoseAccess {
  static ChannelLayout layout(const Model& model) {
    return {model.joint_count(), model.morph_count()};
  }
  static std::span<const std::uint16_t> depths(const Model& model) { return model.depths_; }
  /// The joints by depth. Empty in an older bundle.
  static std::span<const std::uint16_t> level_order(const Model& model) {
    return model.level_order_;
  }
  static std::size_t max_depth(const Model& model) { return model.max_depth_; }
  /// A mask's weights: those of the joints and, if it has patterns, of the morphs and curves.
  static std::span<const float> mask_weights(const Model& model, std::size_t index);
  /// Where a curve's weight is among those; past their end if no mask covers it.
  static std::size_t curve_in_masks(const Model& model, Name curve);

  /// Whether a clock that goes from one time to the other passes a step key.
  static bool jumps_between(const Clip& clip, double from, double to);
  static const Activity& activity(const Clip& clip) {
    return *static_cast<const Activity*>(clip.activity_);
  }
  static bool spins(const Clip& clip) { return clip.spins_; }

  static const ClipKeys& keys(const Clip& clip) { return clip.keys_; }
  /// An index into `codecs`.
  static std::size_t codec(const Clip& clip) { return clip.codec_; }
};

}  // namespace animkiln::detail
