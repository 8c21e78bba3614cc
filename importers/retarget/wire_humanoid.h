#pragma once

#include <vector>

#include "importers/motion/body.h"
#include "importers/process/match_rigs.h"
#include "importers/retarget/wiring.h"

namespace animkiln::importers {

struct HumanoidRig {
  const source::Model& model;
  const Body& body;
};

/// Drives each role by the same role, and spines and necks by fraction of their lengths. Joints
/// without a role follow the ones that `match` gives them, if `clip` animates those.
Wiring wire_humanoid(const HumanoidRig& source, const HumanoidRig& target, const RigMatch& match,
                     const source::Clip& clip);

/// The joint whose turn is that of the pelvis: the hips, unless the legs hang from a joint of their
/// own beside the spine.
int pelvis_joint(const HumanoidRig& rig);

/// The joint on the floor that carries the hips, or -1.
int root_joint(const HumanoidRig& rig);

}  // namespace animkiln::importers
