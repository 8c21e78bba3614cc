#include "importers/assimp/flat_scene.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <stdexcept>

#include "importers/assimp/mend_collada.h"
#include "importers/assimp/mesh.h"
#include "importers/io/isolated.h"
#include "importers/io/message.h"

namespace animkiln::importers {

void fields(auto& message, FlatScene::Node& v) { message(v.id, v.name, v.parent, v.rest); }
void fields(auto& message, FlatScene::Curve& v) { message(v.path, v.node, v.ticks, v.values); }
void fields(auto& message, FlatScene::Take& v) {
  message(v.name, v.ticks_per_second, v.curves, v.start, v.end);
}
void fields(auto& message, source::Skin& v) { message(v.name, v.joints, v.inverse_binds); }
void fields(auto& message, source::Mesh& v) {
  message(v.material, v.color, v.joint, v.skin, v.positions, v.normals, v.uvs, v.indices,
          v.influences, v.bones, v.weights);
}
void fields(auto& message, FlatScene& v) { message(v.nodes, v.skins, v.meshes, v.takes); }

namespace {

using Path = source::Channel::Path;

glm::dmat4 to_glm(const aiMatrix4x4& matrix) { return glm::transpose(glm::make_mat4(matrix[0])); }

const aiScene& import(Assimp::Importer& importer, std::string_view bytes, const char* extension) {
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFileFromMemory(
      bytes.data(), bytes.size(), aiProcess_Triangulate | aiProcess_FlipUVs, extension);
  if (scene == nullptr || scene->mRootNode == nullptr)
    throw std::runtime_error(importer.GetErrorString());
  return *scene;
}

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
      const std::string id = node->mName.C_Str();
      nodes_by_id_[id].push_back(indices[node] = static_cast<int>(flat_.nodes.size()));
      flat_.nodes.push_back(
          {id, id, indices.at(node->mParent), source::to_transform(to_glm(node->mTransformation))});
    }
    for (const aiNode* node : nodes) add_meshes(*node, indices[node]);
    for (const aiAnimation* take : std::span(scene_.mAnimations, scene_.mNumAnimations))
      add_take(*take);
    return std::move(flat_);
  }

 private:
  /// Where ids repeat, as BVH's may, curves come in the order of their nodes.
  int find_node(const aiString& id, std::size_t occurrence = 0) const {
    const auto found = nodes_by_id_.find(id.C_Str());
    if (found == nodes_by_id_.end()) {
      throw std::runtime_error(std::string("no node is named \"") + id.C_Str() + '"');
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
    FlatScene::Take& take =
        flat_.takes.emplace_back(FlatScene::Take{from.mName.C_Str(), from.mTicksPerSecond});
    std::map<std::string, std::size_t> occurrences;
    for (const aiNodeAnim* keys : std::span(from.mChannels, from.mNumChannels)) {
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
  std::map<std::string, std::vector<int>> nodes_by_id_;
};

/// Assimp gives Collada's nodes their ids or their names. Only ids bind curves and bones for sure,
/// so the names come from a second reading.
void add_authored_names(std::string_view bytes, FlatScene& flat) {
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  const std::vector<const aiNode*> nodes = depth_first(import(importer, bytes, "dae"));
  for (std::size_t i = 0; i < flat.nodes.size(); ++i) {
    std::string& name = flat.nodes[i].name;
    const std::string_view authored = nodes.at(i)->mName.C_Str();
    if (!authored.starts_with("$Collada")) name = authored;
    if (name.starts_with("$Collada")) name = "node_" + std::to_string(i);
  }
}

FlatScene flatten(std::string_view bytes, const char* extension) {
  Assimp::Importer importer;
  return Flattener(import(importer, bytes, extension)).flatten();
}

/// A file with clips is read once for each, with only that clip's animations.
FlatScene flatten_collada(std::string_view bytes) {
  const std::string text = mend_collada(bytes), still = with_animations(text, {});
  const std::vector<ColladaClip> clips = collada_clips(text);
  FlatScene flat = flatten(clips.empty() ? text : still, "dae");
  for (const ColladaClip& clip : clips) {
    FlatScene::Take take{.name = std::string(clip.name), .start = clip.start, .end = clip.end};
    for (const FlatScene::Take& part :
         flatten(with_animations(text, clip.animations), "dae").takes) {
      take.ticks_per_second = part.ticks_per_second;
      take.curves.insert(take.curves.end(), part.curves.begin(), part.curves.end());
    }
    flat.takes.push_back(std::move(take));
  }
  add_authored_names(still, flat);
  return flat;
}

}  // namespace

Result<FlatScene> import_flat_scene(std::string_view bytes, const char* extension) {
  const Result<std::string> reply = run_isolated(bounds_for(bytes.size()), [&] {
    MessageWriter message;
    message(std::string_view(extension) == "dae" ? flatten_collada(bytes)
                                                 : flatten(bytes, extension));
    return message.take();
  });
  if (!reply) return reply.error();
  FlatScene flat;
  MessageReader message(*reply);
  message(flat);
  return flat;
}

}  // namespace animkiln::importers
