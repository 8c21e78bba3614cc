#include "importers/assimp/flat_scene.h"

#include <assimp/scene.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <stdexcept>

#include "importers/assimp/mesh.h"

namespace animkiln::importers {

namespace {

using Path = source::Channel::Path;

glm::dmat4 to_glm(const aiMatrix4x4& matrix) { return glm::transpose(glm::make_mat4(matrix[0])); }

std::vector<const aiNode*> depth_first(const aiScene& scene) {
  std::vector<const aiNode*> order, pending{scene.mRootNode};
  while (!pending.empty()) {
    const aiNode* node = order.emplace_back(pending.back());
    pending.pop_back();
    for (unsigned i = node->mNumChildren; i-- > 0;) pending.push_back(node->mChildren[i]);
  }
  return order;
}

template <class Key>
FlatScene::Curve to_curve(Path path, int node, const Key* keys, unsigned count) {
  FlatScene::Curve curve{.path = path, .node = node};
  for (const Key& key : std::span(keys, count)) {
    curve.ticks.push_back(key.mTime);
    curve.values.insert(curve.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
    if constexpr (requires { key.mValue.w; }) curve.values.push_back(key.mValue.w);
  }
  return curve;
}

class Flattener {
 public:
  explicit Flattener(const aiScene& scene) : scene_(scene) {}

  FlatScene flatten() {
    const std::vector<const aiNode*> nodes = depth_first(scene_);
    std::map<const aiNode*, int> indices{{nullptr, -1}};
    for (const aiNode* node : nodes) {
      const std::string name = node->mName.C_Str();
      nodes_by_name_[name].push_back(indices[node] = static_cast<int>(flat_.nodes.size()));
      flat_.nodes.push_back(
          {name, indices.at(node->mParent), source::to_transform(to_glm(node->mTransformation))});
    }
    for (const aiNode* node : nodes) add_meshes(*node, indices[node]);
    for (const aiAnimation* take : std::span(scene_.mAnimations, scene_.mNumAnimations))
      add_take(*take);
    return std::move(flat_);
  }

 private:
  /// Where names repeat, curves come in the order of their nodes.
  int find_node(const aiString& name, std::size_t occurrence = 0) const {
    const auto found = nodes_by_name_.find(name.C_Str());
    if (found == nodes_by_name_.end()) {
      throw std::runtime_error(std::string("no node is named \"") + name.C_Str() + '"');
    }
    return found->second[std::min(occurrence, found->second.size() - 1)];
  }

  /// The place of each of a mesh's bones in the skin that all meshes of its node share.
  std::vector<std::uint16_t> add_bones(const aiMesh& mesh, source::Skin& skin) const {
    std::vector<std::uint16_t> slots;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const int node = find_node(bone->mName);
      const glm::dmat4 bind = to_glm(bone->mOffsetMatrix);
      std::size_t slot = 0;
      while (slot < skin.joints.size() &&
             (skin.joints[slot] != node || skin.inverse_binds[slot] != bind))
        ++slot;
      if (slot == skin.joints.size()) {
        skin.joints.push_back(node);
        skin.inverse_binds.push_back(bind);
      }
      slots.push_back(static_cast<std::uint16_t>(slot));
    }
    return slots;
  }

  void add_meshes(const aiNode& node, int index) {
    source::Skin skin;
    for (const unsigned number : std::span(node.mMeshes, node.mNumMeshes)) {
      const aiMesh& from = *scene_.mMeshes[number];
      source::Mesh mesh = convert_mesh(scene_, from, add_bones(from, skin));
      if (mesh.indices.empty()) continue;
      mesh.joint = index;
      if (mesh.influences > 0) mesh.skin = static_cast<int>(flat_.skins.size());
      flat_.meshes.push_back(std::move(mesh));
    }
    if (!skin.joints.empty()) flat_.skins.push_back(std::move(skin));
  }

  void add_take(const aiAnimation& from) {
    constexpr double default_rate = 25;  // Assimp's, for a file that states none
    FlatScene::Take& take = flat_.takes.emplace_back(FlatScene::Take{
        from.mName.C_Str(), from.mTicksPerSecond > 0 ? from.mTicksPerSecond : default_rate});
    if (from.mNumMeshChannels + from.mNumMorphMeshChannels > 0)
      flat_.ignored_curve = "morph targets";
    std::map<std::string, std::size_t> occurrences;
    for (const aiNodeAnim* keys : std::span(from.mChannels, from.mNumChannels)) {
      if (!nodes_by_name_.contains(keys->mNodeName.C_Str())) {
        flat_.ignored_curve = keys->mNodeName.C_Str();
        continue;
      }
      const int node = find_node(keys->mNodeName, occurrences[keys->mNodeName.C_Str()]++);
      take.curves.push_back(
          to_curve(Path::position, node, keys->mPositionKeys, keys->mNumPositionKeys));
      take.curves.push_back(
          to_curve(Path::rotation, node, keys->mRotationKeys, keys->mNumRotationKeys));
      take.curves.push_back(to_curve(Path::scale, node, keys->mScalingKeys, keys->mNumScalingKeys));
    }
  }

  const aiScene& scene_;
  FlatScene flat_;
  std::map<std::string, std::vector<int>> nodes_by_name_;
};

}  // namespace

FlatScene flatten(const aiScene& scene) { return Flattener(scene).flatten(); }

}  // namespace animkiln::importers
