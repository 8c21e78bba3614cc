#pragma once

#include <span>
#include <vector>

#include "importers/gltf/document.h"
#include "importers/gltf/scene.h"
#include "importers/process/select_joints.h"

// KHR_node_visibility and MSFT_lod.
namespace animkiln::importers::gltf {

/// Each node's level of detail. A lower level stands in for the node that lists it, so one
/// without a parent gets that node's.
std::vector<int> link_lods(Document& document, const std::vector<Json>& json,
                           std::span<SceneNode> nodes);

/// Gives each mesh the visibility and the level that its node has or inherits.
void set_mesh_visibility(Document& document, Scene& scene);

}  // namespace animkiln::importers::gltf
