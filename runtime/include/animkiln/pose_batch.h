#pragma once

#include <animkiln/clip.h>
#include <animkiln/pose.h>

#include <cstddef>
#include <cstdint>
#include <span>

// The kernel for characters of one skeleton, from clips to matrices.
namespace animkiln {

/// One step of making a pose. Steps work on numbered slots, each a weighted sum of poses that is
/// normalised when it is read. Slots start empty, an empty slot reads as the rest pose, and slot 0
/// is the result. A two-clip blend is two `sample` steps.
struct PoseStep {
  enum class Kind : std::uint8_t {
    sample,          ///< Adds `clip` at `time` to `slot` with `weight`; no clip adds the rest pose.
    mix,             ///< Adds the next slot to `slot` with `weight`, and empties it.
    override_layer,  ///< Moves `slot` toward the next slot by `weight` and `mask`, and empties it.
    additive_layer,  ///< Applies the next slot's additive clips likewise, and empties it.
    edit,            ///< Hands `slot` to `edit`, to read and write.
  };

  Kind kind = Kind::sample;
  std::uint8_t slot = 0;
  float weight = 1;
  const Clip* clip = nullptr;
  double time = 0;
  std::span<const float> mask{};  ///< As in `blend_pose`.
  void (*edit)(void* context, LocalPose pose) = nullptr;
  void* context = nullptr;
};

/// One character's steps, and where its pose goes. `morphs` may be empty.
struct PoseJob {
  std::span<const PoseStep> steps{};
  std::span<Matrix> matrices{};
  std::span<float> morphs{};
  /// Unless it is empty, this gets the skinning matrices of `skin`, while the pose is in the cache.
  std::span<Matrix> skinning{};
  Skin skin{};
  std::span<const std::uint8_t> lod{};  ///< A `JointLod::animated`, or empty for all joints.
};

/// Jobs are run this many at a time, or a divisor of it, so hand them over in multiples.
inline constexpr std::size_t pose_batch_size = 16;

/// The floats of scratch that `pose_batch` needs for steps that reach `slots` slots.
ANIMKILN_API std::size_t pose_scratch_size(const Model& model, std::size_t slots);

/// Writes each job's model-space matrices. Jobs need not have like steps, and a job's result does
/// not depend on the others. A step adds nothing if its weight is not above 0, and is skipped if
/// its clip does not fit the model or the scratch lacks its slots. Returns false, and writes
/// nothing, if the scratch lacks even one slot or another span is too short.
ANIMKILN_API bool pose_batch(const Model& model, std::span<const PoseJob> jobs,
                             std::span<float> scratch);

}  // namespace animkiln
