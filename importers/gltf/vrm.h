#pragma once

#include <map>
#include <span>
#include <string>

#include "importers/gltf/document.h"
#include "importers/gltf/scene.h"
#include "importers/process/select_joints.h"

// The extensions of VRM 0, VRM 1.0 and VRM animations.
namespace animkiln::importers::gltf {

/// Marks every node that they name as wanted. The nodes must have their parents.
void want_vrm_nodes(Document& document, std::span<SceneNode> nodes);

/// Joint names by VRM 1.0 bone name; empty if the file has no humanoid map.
std::map<std::string, std::string> read_vrm_roles(Document& document, const Scene& scene);

/// Adds those of VRM 1, or else of VRM 0. If they are damaged, it warns and adds none.
void read_vrm_springs(Document& document, Scene& scene);

}  // namespace animkiln::importers::gltf
