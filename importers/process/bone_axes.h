#pragma once

#include <vector>

#include "importers/source/model.h"

// Some tools turn each bone to point at its child as they import a rig. The names still match
// afterwards, but rotations from one file would twist the other's skin. `matches` has the joint
// of `moves` for each of the character's, or -1.
namespace animkiln::importers {

/// Whether most joints see their children in other directions in the two files.
bool bone_axes_differ(const source::Model& character, const source::Model& moves,
                      const std::vector<int>& matches);

/// For each of the character's joints, the turn from the other file's axes to its own. It is read
/// off a rest or bind pose in which the two rigs stand alike; without one, the result is empty.
std::vector<glm::dquat> find_bone_turns(const source::Model& character, const source::Model& moves,
                                        const std::vector<int>& matches);

}  // namespace animkiln::importers
