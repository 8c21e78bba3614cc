#pragma once

#include <vector>

#include "importers/motion/body.h"

namespace animkiln::importers {

/// For each joint, its turn from a body's reference pose to a T-pose: arms sideways with the palms
/// down and the fingers straight, legs down, and soles flat. Spine and clavicles stay as they are.
std::vector<glm::dquat> find_t_pose(const Body& body);

}  // namespace animkiln::importers
