#pragma once

#include <vector>

#include "body.h"

// A second character, to retarget the hero's clips to. He differs in all that retargeting has to
// bridge: names, an A-pose, bone axes, the spine's joint count, twist joints and proportions.
namespace goblin {

std::vector<hero::JointInfo> make_joints();
hero::Body make_body();

}  // namespace goblin
