#pragma once

#include <vector>

#include "importers/source/model.h"

// Some tools turn each bone to point at its child as they import a rig, or roll it about its
// length. The names still match afterwards, but rotations from one file would twist the other's
// skin. `matches` has the joint of `moves` for each of the character's, or -1.
namespace animkiln::importers {

struct BoneAxes {
  /// For each of the character's joints, the turn from the other file's axes to its own. Empty if
  /// the axes agree, or if there is an `odd_joint`.
  std::vector<glm::dquat> turns;
  /// One of the character's joints whose axes seem to differ, if the files do not show by how much.
  int odd_joint = -1;
};

/// Turns are read off a rest or bind pose in which the two rigs stand alike.
BoneAxes compare_bone_axes(const source::Model& character, const source::Model& moves,
                           const std::vector<int>& matches);

}  // namespace animkiln::importers
