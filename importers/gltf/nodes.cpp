#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "importers/gltf/scene.h"
#include "importers/gltf/visibility.h"
#include "importers/gltf/vrm.h"
#include "importers/process/select_joints.h"

namespace animkiln::importers::gltf {
namespace {

source::Transform read_transform(const Json& node) {
  std::array<double, 3> position{}, scale{1, 1, 1};
  std::array<double, 4> xyzw{0, 0, 0, 1};
  node["translation"].numbers(position);
  node["rotation"].numbers(xyzw);
  node["scale"].numbers(scale);
  return {glm::make_vec3(position.data()),
          glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2])),
          glm::make_vec3(scale.data())};
}

void read_rest(Document& document, const Json& node, source::Joint& joint) {
  std::array<double, 16> numbers{};
  node["matrix"].numbers(numbers);
  const glm::dmat4 matrix = glm::make_mat4(numbers.data());
  if (!node["matrix"] || matrix == glm::dmat4(1)) {
    joint.rest = read_transform(node);
    return;
  }
  joint.rest = source::to_transform(matrix);
  const glm::dmat4 kept = source::to_matrix(joint.rest);
  for (int axis = 0; axis < 3; ++axis) {
    if (glm::distance(kept[axis], matrix[axis]) <= 1e-3 * glm::length(matrix[axis])) continue;
    document.warn("shear", subject("joint", joint.name),
                  "its matrix has shear, which glTF does not allow and a joint cannot hold",
                  "Apply the node's transform, and export again.");
    return;
  }
}

void link_children(const Json& json, int parent, std::vector<SceneNode>& nodes) {
  for (const Json& reference : json["children"].items()) {
    source::Joint& child = nodes[reference.index(nodes.size())].joint;
    if (child.parent >= 0 && child.parent != parent) {
      reference.fail("cycle", fmt::format("gives \"{}\" a second parent, but nodes must form a "
                                          "tree, without a cycle",
                                          child.name));
    }
    child.parent = parent;
  }
}

std::vector<SceneNode> read_tree(Document& document, const std::vector<Json>& json) {
  document.spend(document["nodes"], json.size() * 2 * sizeof(SceneNode));
  std::vector<SceneNode> nodes(json.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i].joint.name = document.name_of(json[i], "node", i);
    nodes[i].wanted = static_cast<bool>(json[i]["mesh"]);
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    document.attempt(subject("joint", nodes[i].joint.name),
                     [&] { link_children(json[i], static_cast<int>(i), nodes); });
  }
  for (const Json& skin : document["skins"].items()) {
    for (const Json& joint : skin["joints"].items()) {
      document.attempt({}, [&] { nodes[joint.index(nodes.size())].wanted = true; });
    }
  }
  for (const std::size_t node : animated_nodes(document, nodes.size())) nodes[node].wanted = true;
  want_vrm_nodes(document, nodes);
  return nodes;
}

void set_weights(const Json& weights, std::vector<source::Morph>& morphs) {
  const std::vector<Json> items = weights.items();
  for (std::size_t i = 0; i < std::min(items.size(), morphs.size()); ++i) {
    morphs[i].rest = items[i].number(0);
  }
}

/// A mesh's targets under their own names.
std::vector<source::Morph> read_targets(Document& document, const Json& mesh) {
  std::size_t count = 0;
  for (const Json& primitive : mesh["primitives"].items()) {
    count = std::max(count, primitive["targets"].items().size());
  }
  document.spend(mesh, count * sizeof(source::Morph));
  const Json listed = mesh["extras"].find("targetNames");
  const std::vector<Json> names = listed.is_array() ? listed.items() : std::vector<Json>{};
  std::vector<source::Morph> morphs(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string index = std::to_string(i);
    morphs[i].name = i < names.size() && names[i].is_string() ? names[i].string(index) : index;
  }
  set_weights(mesh["weights"], morphs);
  return morphs;
}

void add_morphs(Document& document, const Json& node, std::vector<source::Morph> morphs, int joint,
                Scene& scene) {
  source::Model& model = scene.model;
  if (model.morphs.size() + morphs.size() > max_morphs) {
    node.fail("too-large",
              fmt::format("takes the model past the limit of {} morph weights", max_morphs));
  }
  set_weights(node["weights"], morphs);
  scene.morphs_of_joint[joint] = {model.morphs.size(), morphs.size()};
  for (source::Morph& morph : morphs) {
    morph.name = model.joints[joint].name + '/' + morph.name;
    document.spend(node, 4 * morph.name.size());
    model.morphs.push_back(std::move(morph));
  }
}

void read_morphs(Document& document, Scene& scene) {
  const std::vector<Json> meshes = document["meshes"].items();
  std::map<std::size_t, std::vector<source::Morph>> targets;
  for (int joint = 0; joint < std::ssize(scene.model.joints); ++joint) {
    const Json& node = scene.nodes[scene.node_of_joint[joint]];
    if (!node["mesh"]) continue;
    document.attempt(subject("joint", scene.model.joints[joint].name), [&] {
      const std::size_t mesh = node["mesh"].index(meshes.size());
      const auto [found, is_new] = targets.try_emplace(mesh);
      if (is_new) found->second = read_targets(document, meshes[mesh]);
      add_morphs(document, node, found->second, joint, scene);
    });
  }
  make_names_unique(scene.model.morphs, "morph", document.context().file,
                    document.context().diagnostics);
}

source::Skin read_skin(const Json& json, Accessors& accessors, const Scene& scene) {
  source::Skin skin;
  for (const Json& joint : json["joints"].items()) skin.joints.push_back(scene.joint(joint));
  skin.inverse_binds.resize(skin.joints.size(), glm::dmat4(1));
  const Json matrices = json["inverseBindMatrices"];
  if (!matrices) return skin;
  const std::vector<float> numbers = accessors.unchecked_floats(matrices, 16);
  if (numbers.size() / 16 < skin.joints.size()) {
    matrices.fail("index-out-of-range", fmt::format("has {} matrices for {} joints",
                                                    numbers.size() / 16, skin.joints.size()));
  }
  for (std::size_t i = 0; i < skin.joints.size(); ++i) {
    skin.inverse_binds[i] = glm::make_mat4(&numbers[16 * i]);
  }
  return skin;
}

}  // namespace

Scene read_nodes(Document& document) {
  const ReadContext& context = document.context();
  Scene scene{.nodes = document["nodes"].items()};
  std::vector<SceneNode> tree = read_tree(document, scene.nodes);
  scene.lod_of_node = link_lods(document, scene.nodes, tree);
  JointSelection selection = select_joints(tree, context.file, context.diagnostics);
  scene.model.joints = std::move(selection.joints);
  scene.joint_of_node = std::move(selection.joint_of_node);
  scene.node_of_joint = std::move(selection.node_of_joint);
  for (std::size_t i = 0; i < scene.model.joints.size(); ++i) {
    source::Joint& joint = scene.model.joints[i];
    document.attempt(subject("joint", joint.name),
                     [&] { read_rest(document, scene.nodes[scene.node_of_joint[i]], joint); });
  }
  scene.morphs_of_joint.resize(scene.model.joints.size());
  read_morphs(document, scene);
  scene.model.roles = read_vrm_roles(document, scene);
  read_vrm_springs(document, scene);
  return scene;
}

void read_skins(Document& document, Accessors& accessors, Scene& scene) {
  for (const Json& json : document["skins"].items()) {
    const std::string name = document.name_of(json, "skin", scene.model.skins.size());
    const std::size_t count = json["joints"].items().size();
    document.spend(json, (count + 8) * sizeof(glm::dmat4));
    source::Skin& skin = scene.model.skins.emplace_back();
    document.attempt(subject("skin", name), [&] {
      if (count == 0 || count > max_joints) {
        json["joints"].fail("damaged-file", fmt::format("must list 1 to {} joints", max_joints));
      }
      skin = read_skin(json, accessors, scene);
    });
    skin.name = name;
  }
}

}  // namespace animkiln::importers::gltf
