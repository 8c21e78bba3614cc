#pragma once

#include <animkiln/ik.h>

#include <array>
#include <cstdint>
#include <span>

namespace animkiln::detail {

/// A root, a middle and an end joint, each below the one before.
using Chain = std::array<std::uint16_t, 3>;

/// Model-space matrices to edit in place. Joints are depth-first, so turning one is a rigid motion
/// of a contiguous range. Indices are not checked.
class PoseEditor {
 public:
  PoseEditor() = default;
  PoseEditor(std::span<const std::uint16_t> subtree_ends, std::span<Matrix> pose)
      : subtree_ends_(subtree_ends), pose_(pose) {}

  Vec3 position(std::size_t joint) const { return pose_[joint].position(); }

  void move(std::size_t joint, Vec3 offset) const;
  void turn(std::size_t joint, Quat rotation) const;
  void look_at(std::size_t joint, Vec3 forward, Vec3 target, float limit, float weight) const;
  /// Gives the rotation that the end joint went through.
  Quat reach(Chain chain, Vec3 target, Vec3 pole, float weight) const;
  /// Puts each bone of a chain, and all that hangs from it, through a rigid motion.
  void move_bones(Chain chain, const Matrix& upper, const Matrix& lower) const;
  /// The same for a range of joints.
  void apply(const Matrix& motion, std::size_t begin, std::size_t end) const;

 private:
  std::span<const std::uint16_t> subtree_ends_;
  std::span<Matrix> pose_;
};

/// A leg, and the ground below it in model space.
struct Foothold {
  Chain leg{};
  std::uint16_t reserved = 0;
  float height = 0;
  Vec3 normal{0, 1, 0};
};

/// How far the pelvis must move for the lowest foot to reach; 0 or less.
float pelvis_drop(const PoseEditor& pose, const FootPlanting& settings,
                  std::span<const Foothold> footholds);

/// Moves the pelvis and sets each foot on its ground. A foot without ground has the default one,
/// which is the floor that the clips were made on. The pelvis moves by `pelvis_drop` unless told.
void plant(const PoseEditor& pose, const FootPlanting& settings, std::size_t pelvis,
           std::span<const Foothold> footholds, std::optional<float> given_drop = {});

}  // namespace animkiln::detail
