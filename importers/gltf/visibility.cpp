#include "importers/gltf/visibility.h"

#include <algorithm>

namespace animkiln::importers::gltf {

std::vector<int> link_lods(Document& document, const std::vector<Json>& json,
                           std::span<SceneNode> nodes) {
  std::vector<int> levels(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Json group = json[i].find("extensions").find("MSFT_lod");
    if (!group) continue;
    document.tolerate(subject("joint", nodes[i].joint.name), "it is ignored", [&] {
      int level = 0;
      for (const Json& id : group["ids"].items()) {
        const std::size_t lower = id.index(nodes.size());
        if (lower == i) continue;  // some exporters list the first level too
        levels[lower] = ++level;
        if (nodes[lower].joint.parent < 0) nodes[lower].joint.parent = nodes[i].joint.parent;
      }
    });
  }
  return levels;
}

void set_mesh_visibility(Document& document, Scene& scene) {
  const std::vector<source::Joint>& joints = scene.model.joints;
  std::vector<bool> visible(joints.size(), true);
  std::vector<int> levels(joints.size());
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const int node = scene.node_of_joint[i], parent = joints[i].parent;
    document.tolerate(subject("joint", joints[i].name), "the node is shown", [&] {
      const Json flag = scene.nodes[node].find("extensions").find("KHR_node_visibility")["visible"];
      visible[i] = !flag || flag.flag();
    });
    if (parent >= 0 && !visible[parent]) visible[i] = false;
    levels[i] = std::max(scene.lod_of_node[node], parent < 0 ? 0 : levels[parent]);
  }
  for (source::Mesh& mesh : scene.model.meshes) {
    mesh.visible = visible[mesh.joint];
    mesh.lod = levels[mesh.joint];
  }
}

}  // namespace animkiln::importers::gltf
