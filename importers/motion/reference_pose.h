#pragma once

#include <optional>
#include <vector>

#include "importers/source/model.h"

namespace animkiln::importers {

/// A pose as retargeting and mirroring see it: where each joint is, and how it has turned since a
/// reference pose. The axes that a rig's author gave its bones play no part in it.
struct RelativePose {
  std::vector<glm::dquat> rotations;
  std::vector<glm::dvec3> positions;
};

/// A pose that others are measured from, in model space turned by `frame`.
class ReferencePose {
 public:
  ReferencePose(const source::Model& model, source::Pose pose, const glm::dquat& frame);

  int size() const { return static_cast<int>(parents_.size()); }
  int parent(int joint) const { return parents_[joint]; }
  const source::Transform& local(int joint) const { return pose_.joints[joint]; }
  const glm::dvec3& position(int joint) const { return positions_[joint]; }

  RelativePose relative(const source::Pose& pose) const;
  /// The joint's rotation in its parent, for the parent's and its own in a `RelativePose`.
  glm::dquat local_rotation(int joint, const std::vector<glm::dquat>& rotations) const;

  /// How far a joint has slid in its parent, along the axes that the parent has in this pose.
  glm::dvec3 slide(int joint, const glm::dvec3& local_position) const;
  /// The other way round.
  glm::dvec3 local_position(int joint, const glm::dvec3& slide) const;
  /// The slide that puts a joint at a place, given its parent's in `pose`.
  glm::dvec3 slide_to(int joint, const glm::dvec3& place, const RelativePose& pose) const;
  /// Where a joint is, given its parent's place and rotation in `pose`.
  glm::dvec3 place(int joint, const RelativePose& pose, const glm::dvec3& slide = {}) const;
  /// From a joint to a point that is given in the joint's own space.
  glm::dvec3 offset(int joint, const glm::dvec3& point) const;
  /// The joint's own axes, as unit vectors.
  glm::dmat3 axes(int joint) const;

 private:
  source::Pose pose_;
  glm::dquat frame_;
  std::vector<int> parents_;
  std::vector<glm::dvec3> positions_;
  std::vector<glm::dmat3> parent_bases_;  ///< With their scales.
  std::vector<glm::dmat3> parent_axes_;
};

/// Where the skins were bound, in the space of their meshes; nothing for the joints that no skin
/// has. It is empty for a rig without a usable bind pose.
std::vector<std::optional<glm::dmat4>> bind_matrices(const source::Model& model);

/// The rest pose, with each bound joint turned as `to_model * bind` has it. Bones keep their
/// lengths and scales; `placed` alone also takes its position.
source::Pose pose_as_bound(const source::Model& model,
                           const std::vector<std::optional<glm::dmat4>>& bind,
                           const glm::dmat4& to_model, int placed);

/// The pose that a rig of any shape was bound in, standing as its topmost bound joint does at rest;
/// without one, its rest pose.
source::Pose bound_or_rest_pose(const source::Model& model);

}  // namespace animkiln::importers
