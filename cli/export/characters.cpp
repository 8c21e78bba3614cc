#include "cli/export/characters.h"

#include <animkiln/pose.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "cli/export/primitive.h"
#include "samples/viewer/stage/draw.h"

namespace animkiln::exporter {
namespace {

/// The meshes that were one in the source file: the name, less the number of a material's part.
struct MeshGroup {
  std::size_t joint = 0;
  std::string name;
  std::optional<std::size_t> skin;
  bool operator<(const MeshGroup& other) const {
    return std::tie(joint, name, skin) < std::tie(other.joint, other.name, other.skin);
  }
};

MeshGroup group_of(const Model& model, const Mesh& mesh) {
  std::string_view name = mesh.name();
  const std::size_t slash = name.find_last_not_of("0123456789");
  if (slash < name.size() - 1 && name[slash] == '/' && name != model.joint_name(mesh.joint()))
    name = name.substr(0, slash);
  return {mesh.joint(), std::string(name), mesh.skin()};
}

std::vector<std::size_t> morphs_of(const Model& model, const std::string& name,
                                   std::span<const Mesh> parts) {
  std::set<std::size_t> morphs;
  for (const Mesh& mesh : parts) {
    for (std::size_t i = 0; i < mesh.morph_target_count(); ++i)
      morphs.insert(mesh.morph_target(i).morph);
  }
  for (std::size_t morph = 0; morph < model.morph_count(); ++morph) {
    if (model.morph_name(morph).starts_with(name + '/')) morphs.insert(morph);
  }
  morphs.erase(morphs.lower_bound(model.morph_count()), morphs.end());
  return {morphs.begin(), morphs.end()};
}

/// glTF wants the joints of a skin to have a root in common.
bool has_skin_across_roots(const Model& model) {
  for (std::size_t i = 0; i < model.skin_count(); ++i) {
    if (model.skin(i).joints.empty()) continue;
    auto [root, last] = std::ranges::minmax(model.skin(i).joints);
    while (model.parents()[root] >= 0) root = static_cast<std::uint16_t>(model.parents()[root]);
    if (last >= model.subtree_ends()[root]) return true;
  }
  return false;
}

/// Whether a joint would be lost on engines that take only a skin's joints for bones.
bool needs_skeleton(const Model& model, const std::map<MeshGroup, std::vector<Mesh>>& groups) {
  std::set<std::size_t> with_mesh;
  for (const auto& [group, parts] : groups) {
    if (group.skin) return false;
    with_mesh.insert(group.joint);
  }
  for (std::size_t joint = 0; joint < model.joint_count(); ++joint) {
    if (model.subtree_ends()[joint] == joint + 1 && !with_mesh.contains(joint)) return true;
  }
  return false;
}

}  // namespace

void set_transform(tinygltf::Node& node, const Transform& transform) {
  const auto [p, rotation, s] = transform;
  const Quat r = normalize(rotation);
  if (p != Vec3{}) node.translation = {p.x, p.y, p.z};
  if (r != Quat{}) node.rotation = {r.x, r.y, r.z, r.w};
  if (s != Vec3{1, 1, 1}) node.scale = {s.x, s.y, s.z};
}

int Characters::add_skin(const Skin& skin, const std::vector<int>& joints) {
  tinygltf::Skin added;
  added.name = skin.name;
  std::vector<float> binds;
  for (std::size_t i = 0; i < skin.joints.size(); ++i) {
    int node = joints[skin.joints[i]];
    // glTF lists a node only once, so a second use gets a child that stands in for it.
    if (std::ranges::find(added.joints, node) != added.joints.end())
      node = file_.add_node(file_.model().nodes[node].name + '.' + std::to_string(i), node);
    added.joints.push_back(node);
    for (int column = 0; column < 4; ++column) {
      const Vec3 numbers = skin.inverse_binds[i].column(column);
      binds.insert(binds.end(), {numbers.x, numbers.y, numbers.z, column == 3 ? 1.0F : 0.0F});
    }
  }
  added.inverseBindMatrices = file_.add_floats(binds, TINYGLTF_TYPE_MAT4);
  return append(file_.model().skins, added);
}

void Characters::add_skeleton(const Model& model, const std::vector<int>& joints) {
  for (std::size_t i = 0; i < model.skin_count(); ++i) {
    if (!model.skin(i).joints.empty()) add_skin(model.skin(i), joints);
  }
  if (model.skin_count() > 0) return;
  std::vector<std::uint16_t> all(model.joint_count());
  std::iota(all.begin(), all.end(), std::uint16_t{0});
  std::vector<float> values(LocalPose::size_for(model));
  const LocalPose rest(model, values);
  rest_pose(model, rest);
  std::vector<Matrix> matrices(model.joint_count());
  model_matrices(model, rest, matrices);
  for (Matrix& matrix : matrices) matrix = inverse(matrix);
  add_skin({.name = model.name(), .joints = all, .inverse_binds = matrices}, joints);
}

int Characters::add_mesh(const Model& model, const std::string& name, std::span<const Mesh> parts,
                         std::span<const std::size_t> morphs) {
  const auto [entry, is_new] = meshes_.try_emplace(parts.front().index());
  if (!is_new) return entry->second;
  tinygltf::Mesh added;
  added.name = name;
  for (const Mesh& part : parts) {
    added.primitives.push_back(add_primitive(file_, part, morphs));
    added.primitives.back().material = materials_.add(part);
  }
  std::vector<float> values(LocalPose::size_for(model));
  const LocalPose rest(model, values);
  rest_pose(model, rest);
  tinygltf::Value::Array names;
  for (const std::size_t morph : morphs) {
    const std::string_view whole = model.morph_name(morph);
    names.emplace_back(
        std::string(whole.substr(whole.starts_with(name + '/') ? name.size() + 1 : 0)));
    added.weights.push_back(rest.morphs()[morph]);
  }
  if (!morphs.empty())
    added.extras =
        tinygltf::Value(tinygltf::Value::Object{{"targetNames", tinygltf::Value(names)}});
  return entry->second = append(file_.model().meshes, added);
}

CharacterNodes Characters::add(const Model& model, int parent) {
  std::vector<tinygltf::Node>& nodes = file_.model().nodes;
  std::map<MeshGroup, std::vector<Mesh>> groups;
  for (const Mesh& mesh : preview::shown_meshes(model, hides_)) {
    if (mesh.stream(MeshAttribute::indices).count > 0)
      groups[group_of(model, mesh)].push_back(mesh);
  }
  const bool is_bare = needs_skeleton(model, groups);
  const bool spans_roots = is_bare && model.skin_count() == 0
                               ? model.subtree_ends()[0] < model.joint_count()
                               : has_skin_across_roots(model);
  if (parent < 0 && spans_roots) parent = file_.add_node(std::string(model.name()) + ".root", -1);
  CharacterNodes character;
  for (std::size_t joint = 0; joint < model.joint_count(); ++joint) {
    const int above = model.parents()[joint];
    character.joints.push_back(file_.add_node(std::string(model.joint_name(joint)),
                                              above < 0 ? parent : character.joints[above]));
    set_transform(nodes.back(), model.rest(joint));
  }

  if (is_bare) add_skeleton(model, character.joints);
  std::map<std::size_t, int> skins;
  for (const auto& [group, parts] : groups) {
    int node = character.joints[group.joint];
    if (nodes[node].mesh >= 0 || nodes[node].name != group.name)
      node = file_.add_node(group.name, node);
    const std::vector<std::size_t> morphs = morphs_of(model, group.name, parts);
    nodes[node].mesh = add_mesh(model, group.name, parts, morphs);
    if (!morphs.empty()) character.morphed.push_back({node, morphs});
    if (!group.skin) continue;
    const auto [skin, is_new] = skins.try_emplace(*group.skin);
    if (is_new) skin->second = add_skin(model.skin(*group.skin), character.joints);
    nodes[node].skin = skin->second;
  }
  return character;
}

}  // namespace animkiln::exporter
