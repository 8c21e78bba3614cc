#pragma once

#include <memory>
#include <vector>

#include "importers/motion/body.h"

namespace animkiln::importers {

/// Swaps left and right in a rig's poses. It reflects how each joint has turned in model space
/// since the reference pose, so the axes of the bones do not matter.
class Mirror {
 public:
  /// `body` is null for a rig that is no humanoid.
  Mirror(const source::Model& model, const Body* body);

  /// The joints off the centre plane that have no counterpart. They keep their own motion.
  const std::vector<int>& unpaired() const { return unpaired_; }
  int partner(int joint) const { return partners_[joint]; }
  source::Pose reflect(const source::Pose& pose) const;

 private:
  void pair_by_role(const source::Humanoid& roles);
  void pair_by_position(double tolerance);
  glm::dvec3 reflect_scale(int joint, const source::Pose& pose) const;

  ReferencePose reference_;
  std::vector<glm::dquat> t_pose_;
  std::vector<int> partners_;
  std::vector<int> morph_partners_;
  std::vector<int> unpaired_;
  std::vector<bool> keeps_local_;  ///< Unpaired, below a limb: it goes along with that limb.
  std::vector<bool> carries_body_;
  double centre_ = 0;  ///< Where the centre plane lies along X.
};

void mirror_clip(std::shared_ptr<const Mirror> mirror, source::Clip& clip);

}  // namespace animkiln::importers
