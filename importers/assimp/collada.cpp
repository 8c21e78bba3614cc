#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "importers/assimp/build_model.h"
#include "importers/assimp/mend_collada.h"
#include "importers/assimp/reader.h"
#include "importers/definitions/text.h"

// Assimp does not pass on which nodes are bones, how curves interpolate or whether the file has
// clips, so those are looked up in the text.
namespace animkiln::importers {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Assimp may have been built to read UTF-8 alone.
std::string as_utf8(const ReadContext& context) {
  std::string bytes(context.bytes);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  Diagnostics problems;
  definitions::Report report(problems);
  std::optional<std::string> text =
      definitions::decode_text(context.file, std::move(bytes), report);
  report.flush();
  if (!text) throw Refusal{problems.all().at(0)};
  return *std::move(text);
}

std::vector<std::string_view> tags(std::string_view text, std::string_view opening) {
  std::vector<std::string_view> found;
  for (std::size_t at = text.find(opening), end = 0; at != none; at = text.find(opening, end)) {
    end = text.find('>', at);
    found.push_back(text.substr(at, end - at));
  }
  return found;
}

std::set<std::string_view> bone_ids(std::string_view text) {
  std::set<std::string_view> ids;
  for (const std::string_view tag : tags(text, "<node")) {
    if (xml_attribute(tag, "type") != "JOINT") continue;
    const std::string_view id = xml_attribute(tag, "id");
    ids.insert(id.empty() ? xml_attribute(tag, "sid") : id);
  }
  return ids;
}

void name_takes(std::vector<FlatScene::Take>& takes) {
  for (std::size_t i = 0; i < takes.size(); ++i) {
    std::string& name = takes[i].name;
    const bool is_made_up = name == "animation" || name.starts_with("combinedAnim_");
    if (name.empty() || is_made_up) name = fmt::format("animation_{}", i);
  }
}

/// A file without clips has one timeline, which Assimp splits where the curves differ in length.
void merge_takes(std::vector<FlatScene::Take>& takes) {
  std::set<std::pair<int, source::Channel::Path>> driven;
  for (const FlatScene::Take& take : takes) {
    for (const FlatScene::Curve& curve : take.curves) {
      if (!driven.emplace(curve.node, curve.path).second) return;  // they are alternatives
    }
  }
  for (std::size_t i = 1; i < takes.size(); ++i) {
    std::move(takes[i].curves.begin(), takes[i].curves.end(), std::back_inserter(takes[0].curves));
    takes[0].name.clear();
  }
  takes.resize(std::min<std::size_t>(takes.size(), 1));
}

void warn_of_losses(std::string_view text, const ReadContext& context) {
  const std::size_t start = std::min(text.find("<library_animations"), text.size());
  const std::string_view curves = text.substr(start, text.find("</library_animations") - start);
  for (const char* kind : {"BEZIER", "HERMITE", "BSPLINE", "STEP"}) {
    if (curves.find(kind) == none) continue;
    context.diagnostics.warning("approximate-curve", {context.file},
                                fmt::format("{} keys are joined by straight lines", kind),
                                "Export with a key on every frame, or as glTF or FBX.");
  }
  if (text.find("<morph ") != none) {
    context.diagnostics.warning("ignored-curve", {context.file},
                                "morph targets and their curves are left out of Collada files",
                                "Export as glTF or FBX.");
  }
}

/// The first node is the scene itself. It is only needed to convert the unit or the up axis.
void settle_root(std::vector<SceneNode>& nodes) {
  nodes[0].joint.helper = true;
  if (nodes[0].wanted || to_matrix(nodes[0].joint.rest) != glm::dmat4(1)) return;
  for (SceneNode& node : nodes) {
    if (node.joint.parent == 0) node.joint.parent = -1;
  }
}

}  // namespace

bool looks_like_collada(std::string_view bytes) {
  std::string start(bytes.substr(0, 1 << 16));
  std::erase(start, '\0');  // of UTF-16
  return start.find("<COLLADA") != none;
}

source::Model read_collada(const ReadContext& context) {
  const std::string text = as_utf8(context);
  FlatScene scene = import_or_refuse(context, text, "dae");
  warn_of_losses(text, context);
  if (text.find("<animation_clip") == none) merge_takes(scene.takes);
  name_takes(scene.takes);
  std::vector<SceneNode> nodes = scene_nodes(scene);
  const std::set<std::string_view> bones = bone_ids(text);
  for (std::size_t i = 0; i < nodes.size(); ++i)
    nodes[i].wanted |= bones.contains(scene.nodes[i].id);
  settle_root(nodes);
  return build_model(std::move(scene), nodes, context);
}

}  // namespace animkiln::importers
