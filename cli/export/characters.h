#pragma once

#include <animkiln/model.h>

#include <functional>
#include <map>
#include <vector>

#include "cli/export/materials.h"

namespace animkiln::exporter {

/// A node whose mesh has a target for each of these morphs of its model.
struct MorphedNode {
  int node = 0;
  std::vector<std::size_t> morphs;
};

/// Where a character lies in a file.
struct CharacterNodes {
  std::vector<int> joints;
  std::vector<MorphedNode> morphed;
};

/// Adds skeletons, skins and meshes to a file. Characters of one model share their meshes.
class Characters {
 public:
  Characters(GltfFile& file, std::function<bool(const Mesh&)> hides)
      : file_(file), materials_(file), hides_(std::move(hides)) {}

  /// In the rest pose, under a node, or with -1 under the scene.
  CharacterNodes add(const Model& model, int parent);

 private:
  int add_skin(const Skin& skin, const std::vector<int>& joints);
  /// Skins that no mesh uses: the model's own, or else one of all its joints at rest.
  void add_skeleton(const Model& model, const std::vector<int>& joints);
  int add_mesh(const Model& model, const std::string& name, std::span<const Mesh> parts,
               std::span<const std::size_t> morphs);

  GltfFile& file_;
  Materials materials_;
  std::function<bool(const Mesh&)> hides_;
  std::map<std::size_t, int> meshes_;  ///< By the index of the first part's asset.
};

void set_transform(tinygltf::Node& node, const Transform& transform);

}  // namespace animkiln::exporter
