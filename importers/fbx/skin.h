#pragma once

#include <optional>

#include "importers/fbx/geometry.h"
#include "importers/fbx/rig.h"

namespace animkiln::importers::fbx {

/// Gives the surface of a mesh node its bones and weights, and returns the skin that they index.
/// Gives nothing for a geometry that no bone moves. `rest` has each joint in model space.
std::optional<source::Skin> read_skin(Scene& scene, const SceneRig& rig,
                                      std::span<const glm::dmat4> rest, int node,
                                      const Object& geometry, Surface& surface, const Place& place);

}  // namespace animkiln::importers::fbx
