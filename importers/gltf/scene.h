#pragma once

#include <vector>

#include "importers/gltf/accessors.h"
#include "importers/gltf/document.h"
#include "importers/source/model.h"

namespace animkiln::importers::gltf {

/// The model so far, and where the file's nodes went in it.
struct Scene {
  struct MorphRange {
    std::size_t first = 0, count = 0;
  };

  source::Model model;
  std::vector<Json> nodes;
  std::vector<int> joint_of_node;  ///< -1 for a node that is no joint.
  std::vector<int> node_of_joint;
  std::vector<int> lod_of_node;
  std::vector<MorphRange> morphs_of_joint;

  /// The joint that an index into the nodes names. It must be one that `read_nodes` wanted.
  int joint(const Json& reference) const { return joint_of_node[reference.index(nodes.size())]; }
};

/// Joints and morph weights, from all nodes, whichever scenes they are in.
Scene read_nodes(Document& document);

// Each adds to the scene's model, and leaves out what it reports as an error.
void read_skins(Document& document, Accessors& accessors, Scene& scene);
void read_meshes(Document& document, Accessors& accessors, Scene& scene);
void read_animations(Document& document, Accessors& accessors, Scene& scene);

/// The nodes that the file's animations drive. Damaged channels are passed over.
std::vector<std::size_t> animated_nodes(Document& document, std::size_t node_count);

}  // namespace animkiln::importers::gltf
