#include "importers/collada/static_scene.h"

#include <fmt/core.h>

#include <utility>

#include "importers/assimp/import_scene.h"

namespace animkiln::importers::collada {
namespace {

struct AuthoredNode {
  pugi::xml_node element;
  std::string id;
};

/// Assimp names a node by its id, so each gets one of its own. The result is by those.
std::map<std::string, AuthoredNode> make_ids_unique(const Document& document) {
  std::map<std::string, AuthoredNode> nodes;
  for (pugi::xml_node element : document.all("node")) {
    const std::string authored = element.attribute("id").value();
    std::string id = authored;
    // No valid id has a space.
    if (id.empty() || nodes.contains(id)) id = fmt::format("node {}", nodes.size());
    element.remove_attribute("id");
    element.append_attribute("id") = id.c_str();
    nodes[id] = {element, authored};
  }
  return nodes;
}

/// Assimp takes a missing bind shape as all zeros.
void add_bind_shapes(const Document& document) {
  for (pugi::xml_node skin : document.all("skin")) {
    if (skin.child("bind_shape_matrix")) continue;
    skin.prepend_child("bind_shape_matrix").text() = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";
  }
}

/// Assimp cannot read a morph controller, so whatever names one gets its base mesh instead.
/// Returns whether there were any.
bool bypass_morphs(const Document& document) {
  for (const auto& [name, link] : {std::pair{"skin", "source"}, {"instance_controller", "url"}}) {
    for (const pugi::xml_node user : document.all(name)) {
      pugi::xml_attribute url = user.attribute(link);
      if (const pugi::xml_node morph = document.find("controller", url.value()).child("morph"))
        url.set_value(morph.attribute("source").value());
    }
  }
  return !document.all("morph").empty();
}

std::string without_animations(const Document& document) {
  pugi::xml_document copy;
  pugi::xml_node root = copy.append_child("COLLADA");
  for (const pugi::xml_attribute attribute : document.root().attributes())
    root.append_copy(attribute);
  for (const pugi::xml_node part : document.root().children()) {
    if (!std::string_view(part.name()).starts_with("library_animation")) root.append_copy(part);
  }
  for (pugi::xml_node library : root.children("library_controllers")) {
    for (pugi::xml_node next = library.first_child(); next;) {
      const pugi::xml_node controller = std::exchange(next, next.next_sibling());
      if (controller.child("morph")) library.remove_child(controller);
    }
  }
  struct : pugi::xml_writer {
    std::string xml;
    void write(const void* data, std::size_t size) override {
      xml.append(static_cast<const char*>(data), size);
    }
  } writer;
  copy.save(writer, "", pugi::format_raw);
  return std::move(writer.xml);
}

std::string name_of(const AuthoredNode& node, std::size_t index) {
  for (const char* name : {node.element.attribute("name").value(), node.id.c_str(),
                           node.element.attribute("sid").value()}) {
    if (*name != '\0') return name;
  }
  return fmt::format("node_{}", index);
}

}  // namespace

StaticScene read_static_scene(Document& document) {
  const ReadContext& context = document.context();
  const std::map<std::string, AuthoredNode> authored = make_ids_unique(document);
  add_bind_shapes(document);
  if (bypass_morphs(document)) {
    context.diagnostics.warning("ignored-curve", {context.file},
                                "morph targets and their curves are left out of Collada files",
                                "Export as glTF or FBX.");
  }
  StaticScene scene{import_scene(context, without_animations(document))};
  std::vector<FlatScene::Node>& nodes = scene.flat.nodes;
  const std::string_view scene_name =
      document.find("visual_scene", nodes[0].name).attribute("name").as_string("Scene");
  if (!scene_name.empty()) nodes[0].name = scene_name;
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    const auto found = authored.find(nodes[i].name);
    if (found == authored.end()) continue;
    const AuthoredNode& node = found->second;
    nodes[i].name = name_of(node, i);
    std::vector<int>& instances = scene.instances[node.element];
    if (instances.empty()) scene.nodes_by_id.emplace(node.id, node.element);
    instances.push_back(static_cast<int>(i));
  }
  return scene;
}

}  // namespace animkiln::importers::collada
