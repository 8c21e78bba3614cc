#pragma once

#include <vector>

#include "importers/process/match_rigs.h"

namespace animkiln::importers {

/// Carries poses from one file's rig to the same rig in another. Each matched joint ends up where
/// it was in model space, whatever nodes either file has above or between the matched ones, and
/// wherever either keeps its units. The other joints rest.
class PoseTransfer {
 public:
  /// `turns` is empty, or what `compare_bone_axes` gave. With `guesses_unit`, a rig that is a
  /// unit's factor larger or smaller than the character is scaled to it.
  PoseTransfer(const source::Model& character, const source::Model& moves, RigMatch match,
               const std::vector<glm::dquat>& turns, bool guesses_unit);

  /// A pose of the size that `apply` takes.
  source::Pose blank_pose() const;
  void apply(const source::Pose& moves, source::Pose& character) const;

 private:
  struct Route {
    int joint = 0;
    /// From the space of the nearest matched ancestor in `moves` to that of the joint's parent.
    glm::dmat4 into_parent{1};
    /// How the character's joint is scaled, and turned, against the other file's at the same pose.
    double unit = 1;
    glm::dquat turn{1, 0, 0, 0};
  };

  static source::Transform follow(const Route& route, const glm::dmat4& between,
                                  const source::Transform& local);

  RigMatch match_;
  source::Pose rest_;
  std::vector<Route> routes_;
  std::vector<int> their_parents_;
  std::vector<bool> theirs_is_matched_;
  std::size_t their_morph_count_ = 0;
};

}  // namespace animkiln::importers
