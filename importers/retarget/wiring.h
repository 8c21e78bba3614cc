#pragma once

#include <optional>
#include <vector>

#include "importers/motion/reference_pose.h"

namespace animkiln::importers {

/// Where one joint of the target takes its motion from. Joints are the source's unless said.
struct Driver {
  /// It turns as `from` does, or a share `blend` of the way from that to `to`. Without a `from`, it
  /// goes along with its parent.
  int from = -1;
  int to = -1;
  double blend = 0;
  /// Its bone to the target's joint `aim_child` points as the one from `from` to `aim_at` does.
  int aim_child = -1, aim_at = -1;
  /// It slides in its parent as `from` does.
  bool slides = false;
  /// It lies where `from` does, scaled, plus this.
  std::optional<glm::dvec3> place_offset;
};

/// How one rig's poses become another's.
struct Wiring {
  std::vector<Driver> drivers;  ///< One for each joint of the target.
  double scale = 1;             ///< The target's size over the source's.
  /// For each joint of either rig, its turn from the reference pose to a pose that both share.
  std::vector<glm::dquat> source_alignment, target_alignment;
};

/// A pose of the target while it is worked on. `positions` follow from the rest, by `place_joints`.
struct TargetPose : RelativePose {
  std::vector<glm::dvec3> slides;
};

/// `moves` is `local`, relative to the source's reference pose.
TargetPose transfer_pose(const Wiring& wiring, const ReferencePose& source,
                         const ReferencePose& target, const source::Pose& local,
                         const RelativePose& moves);

void place_joints(const ReferencePose& reference, TargetPose& pose);

/// Moves a joint, with all below it.
void shift_joint(const ReferencePose& reference, int joint, const glm::dvec3& shift,
                 TargetPose& pose);

/// Turns a joint and all below it, in model space. It leaves `positions` as they were.
void turn_subtree(const ReferencePose& reference, int joint, const glm::dquat& turn,
                  TargetPose& pose);

}  // namespace animkiln::importers
