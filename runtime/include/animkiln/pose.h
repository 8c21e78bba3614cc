#pragma once

#include <animkiln/clip.h>
#include <animkiln/math.h>
#include <animkiln/model.h>

#include <cstddef>
#include <span>

// The kernels for one character. They allocate nothing and keep no state. Each returns false, and
// writes nothing, when its arguments do not belong to one skeleton or a span is too short.
namespace animkiln {

/// Each joint relative to its parent, and the morph weights, in floats that the caller owns:
///
///     std::vector<float> values(LocalPose::size_for(model));
///     LocalPose pose(model, values);
class ANIMKILN_API LocalPose {
 public:
  static std::size_t size_for(const Model& model) { return model.rest_values().size(); }
  /// Leaves the values as they are. With too few of them, the pose has no joints.
  LocalPose(const Model& model, std::span<float> values);

  std::size_t joint_count() const { return joint_count_; }
  /// An index out of range reads as the identity, and writing to it does nothing.
  Transform joint(std::size_t index) const;
  void set_joint(std::size_t index, const Transform& transform);
  std::span<float> morphs() const;
  /// The floats in use, in a layout made for SIMD.
  std::span<float> values() const { return values_; }

 private:
  std::span<float> values_;
  std::size_t joint_count_ = 0;
  std::size_t morph_count_ = 0;
};

ANIMKILN_API bool rest_pose(const Model& model, LocalPose out);

/// Samples a clip at a time in seconds, clamped to the clip. An additive clip gives differences.
ANIMKILN_API bool sample_clip(const Model& model, const Clip& clip, double time, LocalPose out);

/// Moves `pose` toward `other` by a normalised lerp of `weight` times each joint's `mask`.
/// A mask leaves the morph weights alone; an empty one covers everything.
ANIMKILN_API bool blend_pose(LocalPose pose, LocalPose other, float weight,
                             std::span<const float> mask = {});

/// Applies an additive clip's differences to `pose`, weighted as in `blend_pose`.
ANIMKILN_API bool add_pose(LocalPose pose, LocalPose difference, float weight,
                           std::span<const float> mask = {});

/// Writes each joint's matrix in model space.
ANIMKILN_API bool model_matrices(const Model& model, LocalPose pose, std::span<Matrix> out);

}  // namespace animkiln
