#pragma once

#include <vector>

#include "importers/source/model.h"

namespace animkiln::importers::humanoid {

/// Each joint's position in model space.
using Positions = std::vector<glm::dvec3>;

/// The poses that may show a model's build, the most telling first. With a skin, they are the bind
/// pose and the rest pose. Without, they are the rest pose and a few frames of the first clip,
/// because a capture's rest pose may have every bone along one axis.
std::vector<Positions> telling_poses(const source::Model& model);

}  // namespace animkiln::importers::humanoid
