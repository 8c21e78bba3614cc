#include "importers/gltf/vrm.h"

#include "importers/source/humanoid.h"

namespace animkiln::importers::gltf {
namespace {

Json extension(const Json& owner, const char* name) { return owner.find("extensions").find(name); }

/// VRM 0 writes -1 for no node.
bool names_a_node(const Json& reference) {
  return reference.is_number() && reference.number(0) >= 0;
}

void find_references(const Json& json, std::vector<Json>& found) {
  if (json.is_array()) {
    for (const Json& item : json.items()) find_references(item, found);
  }
  for (const Json& member : json.members()) {
    const std::string_view key = member.key();
    if (key == "node" || key == "center" || key == "source" || key == "firstPersonBone") {
      found.push_back(member);
    }
    if (key != "extras") find_references(member, found);
  }
}

std::vector<Json> items_if_any(const Json& json) {
  return json.is_array() ? json.items() : std::vector<Json>{};
}

void want_subtrees(std::vector<std::size_t> pending, std::span<SceneNode> nodes) {
  if (pending.empty()) return;
  std::multimap<int, std::size_t> children;
  for (std::size_t i = 0; i < nodes.size(); ++i) children.emplace(nodes[i].joint.parent, i);
  while (!pending.empty()) {
    const std::size_t node = pending.back();
    pending.pop_back();
    nodes[node].wanted = true;
    const auto [first, last] = children.equal_range(static_cast<int>(node));
    for (auto child = first; child != last; ++child) pending.push_back(child->second);
    children.erase(first, last);
  }
}

/// VRM 0 calls a thumb's bones proximal, intermediate and distal.
std::string from_vrm0_name(std::string name) {
  for (const std::string side : {"left", "right"}) {
    if (name == side + "ThumbProximal") return side + "ThumbMetacarpal";
    if (name == side + "ThumbIntermediate") return side + "ThumbProximal";
  }
  return name;
}

}  // namespace

void want_vrm_nodes(Document& document, std::span<SceneNode> nodes) {
  std::vector<Json> references;
  for (const char* name : {"VRM", "VRMC_vrm", "VRMC_vrm_animation", "VRMC_springBone"}) {
    find_references(extension(document.root(), name), references);
  }
  const std::vector<Json> json = document["nodes"].items();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Json constraint = extension(json[i], "VRMC_node_constraint");
    if (!constraint) continue;
    nodes[i].wanted = true;
    find_references(constraint, references);
    document.warn("constraint", subject("joint", nodes[i].joint.name),
                  "its VRM node constraint is not applied",
                  "Bake the constraint into the clips, or apply it in the game.");
  }
  const auto for_node = [&](const Json& reference, const auto& use) {
    document.tolerate({}, "it is ignored", [&] {
      if (names_a_node(reference)) use(reference.index(nodes.size()));
    });
  };
  for (const Json& reference : references) {
    for_node(reference, [&](std::size_t node) { nodes[node].wanted = true; });
  }

  // A VRM 0 spring names its root alone, and swings all below it.
  std::vector<std::size_t> roots;
  const Json springs = extension(document.root(), "VRM").find("secondaryAnimation");
  for (const Json& group : items_if_any(springs.find("boneGroups"))) {
    for (const Json& bone : items_if_any(group.find("bones"))) {
      for_node(bone, [&](std::size_t node) { roots.push_back(node); });
    }
  }
  want_subtrees(std::move(roots), nodes);
}

std::map<std::string, std::string> read_vrm_roles(Document& document, const Scene& scene) {
  std::map<std::string, std::string> roles;
  const auto add = [&](const std::string& role, const Json& bone) {
    document.tolerate({}, "it is ignored", [&] {
      const Json node = bone.find("node");
      if (!source::Role::named(role) || !names_a_node(node)) return;
      if (const int joint = scene.joint(node); joint >= 0) {
        roles.emplace(role, scene.model.joints[joint].name);
      }
    });
  };
  const auto bones_of = [&](const char* name) {
    return extension(document.root(), name).find("humanoid").find("humanBones");
  };
  for (const char* name : {"VRMC_vrm", "VRMC_vrm_animation"}) {
    const Json bones = bones_of(name);
    // Drafts of VRM 1.0 had the older names too.
    const bool is_draft =
        bones.find("leftThumbIntermediate") || bones.find("rightThumbIntermediate");
    for (const Json& bone : bones.members()) {
      const std::string role(bone.key());
      add(is_draft ? from_vrm0_name(role) : role, bone);
    }
    if (!roles.empty()) return roles;
  }
  for (const Json& bone : items_if_any(bones_of("VRM"))) {
    if (bone.find("bone").is_string())
      add(from_vrm0_name(std::string(bone["bone"].string())), bone);
  }
  return roles;
}

}  // namespace animkiln::importers::gltf
