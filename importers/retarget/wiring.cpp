#include "importers/retarget/wiring.h"

#include "importers/motion/rotation.h"

namespace animkiln::importers {

TargetPose transfer_pose(const Wiring& wiring, const ReferencePose& source,
                         const ReferencePose& target, const source::Pose& local,
                         const RelativePose& moves) {
  const auto aligned = [&](int joint) {
    return moves.rotations[joint] * glm::conjugate(wiring.source_alignment[joint]);
  };
  const auto of_parent = [](const std::vector<glm::dquat>& turns, int parent) {
    return parent < 0 ? no_rotation : turns[parent];
  };
  const std::size_t count = wiring.drivers.size();
  TargetPose pose{{std::vector<glm::dquat>(count), std::vector<glm::dvec3>(count)},
                  std::vector(count, glm::dvec3(0))};
  for (int joint = 0; joint < target.size(); ++joint) {
    const Driver& driver = wiring.drivers[joint];
    glm::dquat& rotation = pose.rotations[joint];
    if (driver.from < 0) {
      rotation = of_parent(pose.rotations, target.parent(joint));
    } else {
      rotation = aligned(driver.from);
      if (driver.blend > 0) rotation = glm::slerp(rotation, aligned(driver.to), driver.blend);
      rotation *= wiring.target_alignment[joint];
    }
    if (driver.aim_child >= 0) {
      const glm::dvec3 bone = target.position(driver.aim_child) - target.position(joint);
      const glm::dvec3 wanted = moves.positions[driver.aim_at] - moves.positions[driver.from];
      rotation = shortest_arc(rotation * bone, wanted) * rotation;
    }
    if (driver.place_offset) {
      const glm::dvec3 place = moves.positions[driver.from] * wiring.scale + *driver.place_offset;
      pose.slides[joint] = target.slide_to(joint, place, pose);
    } else if (driver.slides) {
      const glm::dvec3 slide = of_parent(wiring.source_alignment, source.parent(driver.from)) *
                               source.slide(driver.from, local.joints[driver.from].position);
      pose.slides[joint] =
          glm::conjugate(of_parent(wiring.target_alignment, target.parent(joint))) * slide *
          wiring.scale;
    }
    pose.positions[joint] = target.place(joint, pose, pose.slides[joint]);
  }
  return pose;
}

void place_joints(const ReferencePose& reference, TargetPose& pose) {
  for (int joint = 0; joint < reference.size(); ++joint) {
    pose.positions[joint] = reference.place(joint, pose, pose.slides[joint]);
  }
}

void shift_joint(const ReferencePose& reference, int joint, const glm::dvec3& shift,
                 TargetPose& pose) {
  pose.slides[joint] = reference.slide_to(joint, pose.positions[joint] + shift, pose);
  place_joints(reference, pose);
}

void turn_subtree(const ReferencePose& reference, int joint, const glm::dquat& turn,
                  TargetPose& pose) {
  // Joints are in depth-first order, so the first that hangs from further up ends the subtree.
  int below = joint;
  do {
    pose.rotations[below] = turn * pose.rotations[below];
    ++below;
  } while (below < reference.size() && reference.parent(below) >= joint);
}

}  // namespace animkiln::importers
