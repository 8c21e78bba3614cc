#include <algorithm>
#include <cmath>

#include "importers/fbx/rig.h"
#include "importers/process/select_joints.h"

namespace animkiln::importers::fbx {
namespace {

bool is_bone(std::string_view subkind) {
  return subkind == "LimbNode" || subkind == "Limb" || subkind == "Root";
}

bool has_curve(const Object& object) {
  const auto has_keys = [](const Link& link) {
    const Record& times = (*link.object->record)["KeyTime"];
    return !times.values.empty() &&
           (times.values[0].kind == Value::Kind::integer || times.values[0].integer > 0);
  };
  return std::any_of(object.sources.begin(), object.sources.end(), [&](const Link& link) {
    const std::vector<Link>& curves = link.object->sources;
    return link.object->kind == "AnimationCurveNode" &&
           std::any_of(curves.begin(), curves.end(), has_keys);
  });
}

bool is_wanted(const Object& node) {
  const auto makes_it_a_joint = [](const Link& link) {
    const Object& part = *link.object;
    if (part.kind == "NodeAttribute") return is_bone(part.subkind) || has_curve(part);
    return part.kind == "Geometry" && part.subkind == "Mesh";
  };
  const auto is_cluster = [](const Link& link) { return link.object->subkind == "Cluster"; };
  return is_bone(node.subkind) || has_curve(node) ||
         std::any_of(node.sources.begin(), node.sources.end(), makes_it_a_joint) ||
         std::any_of(node.targets.begin(), node.targets.end(), is_cluster);
}

/// The scene's root, a Model, or nothing. Of several, the first counts.
const Object* parent_of(const Scene& scene, const Object& node) {
  for (const auto& [target, property] : node.targets) {
    if (property.empty() && (target == &scene.root() || target->kind == "Model")) return target;
  }
  return nullptr;
}

/// The Models that are tied to the root, or caught in a cycle, in file order.
std::vector<const Object*> scene_models(const Scene& scene) {
  std::vector<const Object*> models, loose;
  std::unordered_multimap<const Object*, const Object*> children;
  for (const Object& object : scene.objects()) {
    if (object.kind != "Model") continue;
    models.push_back(&object);
    const Object* parent = parent_of(scene, object);
    if (parent == nullptr) loose.push_back(&object);
    children.emplace(parent, &object);
  }
  for (std::size_t i = 0; i < loose.size(); ++i) {
    const auto [begin, end] = children.equal_range(loose[i]);
    for (auto child = begin; child != end; ++child) loose.push_back(child->second);
  }
  std::sort(loose.begin(), loose.end());
  std::erase_if(models, [&](const Object* model) {
    return std::binary_search(loose.begin(), loose.end(), model);
  });
  return models;
}

JointSelection select(Scene& scene, const std::vector<const Object*>& models) {
  std::unordered_map<const Object*, int> index = {{&scene.root(), -1}};
  for (const Object* model : models) index.emplace(model, static_cast<int>(index.size()) - 1);
  std::vector<SceneNode> nodes;
  nodes.reserve(models.size());
  for (const Object* model : models) {
    std::string name = model->name.empty() ? "node_" + std::to_string(nodes.size()) : model->name;
    nodes.push_back({{std::move(name), index.at(parent_of(scene, *model))}, is_wanted(*model)});
  }
  return select_joints(nodes, scene.document.file(), scene.diagnostics);
}

Inherit read_inherit(const Object& node) {
  const std::int64_t type = node.properties.integer("InheritType", 1);
  return type == 0 || type == 2 ? static_cast<Inherit>(type) : Inherit::plain;
}

/// Blender writes centimetres by scaling each root by 100. Below such a root, lengths are metres
/// already, and leaving them so gives the root a scale of 1.
double metres_below_root(const Placement& root, double metres) {
  const glm::dvec3 miss = glm::abs(root[Channel::scaling] * metres - 1.0);
  return std::max({miss.x, miss.y, miss.z}) < 1e-4 ? 1 : metres;
}

bool is_lod_group(const Object& node) {
  return node.subkind == "LodGroup" || !node.parts("NodeAttribute", "LodGroup").empty();
}

/// An LOD group's children are its levels, in the order of their connections.
void read_visibility(SceneRig& result) {
  std::vector<Node>& nodes = result.rig.nodes;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Object& object = *result.objects[i];
    Node& node = nodes[i];
    node.visible = object.properties.number("Visibility", 1) != 0;
    if (node.parent >= 0) {
      const bool inherits = object.properties.integer("Visibility Inheritance", 1) != 0;
      if (inherits && !nodes[node.parent].visible) node.visible = false;
      node.lod = std::max(node.lod, nodes[node.parent].lod);
    }
    if (!is_lod_group(object)) continue;
    int level = 0;
    for (const Object* child : object.parts("Model")) {
      if (const int index = result.find(child); index >= 0) nodes[index].lod = level;
      ++level;
    }
  }
}

}  // namespace

int SceneRig::find(const Object* object) const {
  const auto found = node_of_object.find(object);
  return found == node_of_object.end() ? -1 : found->second;
}

SceneRig read_rig(Scene& scene, const Settings& settings) {
  const std::vector<const Object*> models = scene_models(scene);
  const JointSelection selection = select(scene, models);

  SceneRig result{{.axes = settings.axes, .metres = settings.metres}};
  std::vector<Node>& nodes = result.rig.nodes;
  for (const source::Joint& joint : selection.joints) {
    const Object* object = models[selection.node_of_joint[nodes.size()]];
    result.node_of_object[object] = static_cast<int>(nodes.size());
    result.objects.push_back(object);
    Node node{joint.name, joint.parent, read_placement(*object), read_inherit(*object)};
    node.metres =
        node.parent < 0 ? metres_below_root(node.rest, settings.metres) : nodes[node.parent].metres;
    if (node.parent >= 0 && node.inherit != Inherit::plain) {
      nodes[node.parent].scale_is_undone = true;
    }
    nodes.push_back(std::move(node));
  }
  read_visibility(result);
  return result;
}

}  // namespace animkiln::importers::fbx
