#include "importers/assimp/build_model.h"

#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "importers/check/first_key.h"
#include "importers/process/clip_edits.h"

namespace animkiln::importers {
namespace {

/// The child may have been corrupted by the file, so nothing that it sends indexes unchecked.
bool is_sound(const FlatScene& scene) {
  bool sound = !scene.nodes.empty();
  const auto check = [&](int node) {
    sound = sound && node >= 0 && node < std::ssize(scene.nodes);
  };
  for (std::size_t i = 1; i < scene.nodes.size(); ++i) check(scene.nodes[i].parent);
  for (const source::Mesh& mesh : scene.meshes) check(mesh.joint);
  for (const source::Skin& skin : scene.skins)
    std::for_each(skin.joints.begin(), skin.joints.end(), check);
  for (const FlatScene::Take& take : scene.takes) {
    for (const FlatScene::Curve& curve : take.curves) {
      check(curve.node);
      sound = sound && curve.path < source::Channel::Path::morphs &&
              curve.values.size() == curve.ticks.size() * curve.width();
    }
  }
  return sound && scene.nodes[0].parent == -1;
}

template <class T>
bool are_finite(const std::vector<T>& numbers) {
  return std::all_of(numbers.begin(), numbers.end(),
                     [](T number) { return std::isfinite(number); });
}

/// Its ticks are seconds by now.
bool check_curve(const FlatScene::Curve& curve, const Place& place, std::string_view joint,
                 Diagnostics& diagnostics) {
  if (curve.ticks.size() > max_clip_frames + 1) {
    refuse("too-many-frames", place,
           fmt::format("the clip has {} keys, and the limit is {} frames", curve.ticks.size(),
                       max_clip_frames),
           "Split it into several files.");
  }
  if (!are_finite(curve.ticks) || !are_finite(curve.values)) {
    diagnostics.error("not-finite", place, fmt::format("a key of \"{}\" is not finite", joint),
                      "Mend the key, and export again.");
    return false;
  }
  if (!std::is_sorted(curve.ticks.begin(), curve.ticks.end())) {
    diagnostics.error("keys-out-of-order", place,
                      fmt::format("the keys of \"{}\" are out of order", joint),
                      "Export the model again.");
    return false;
  }
  return !curve.ticks.empty();
}

source::Clip build_clip(FlatScene::Take& take, const JointSelection& selection,
                        const std::shared_ptr<const source::Pose>& rest,
                        const ReadContext& context) {
  const Place place{.file = context.file, .subject = fmt::format("clip \"{}\"", take.name)};
  std::vector<source::Channel> channels;
  std::shared_ptr<const std::vector<double>> times;
  for (FlatScene::Curve& curve : take.curves) {
    const int joint = selection.joint_of_node[curve.node];
    for (double& tick : curve.ticks) tick /= take.ticks_per_second;
    if (!check_curve(curve, place, selection.joints[joint].name, context.diagnostics)) continue;
    auto own = times && *times == curve.ticks
                   ? times
                   : std::make_shared<const std::vector<double>>(std::move(curve.ticks));
    if (own->size() > 1) times = own;
    channels.push_back(
        {.path = curve.path,
         .joint = joint,
         .width = curve.width(),
         .times = std::move(own),
         .values = std::make_shared<const std::vector<float>>(std::move(curve.values))});
  }
  const bool has_range = take.end > take.start;
  if (!has_range) warn_of_first_key(channels, place, context.diagnostics);
  source::Clip clip = source::make_keyed_clip(std::move(channels), rest);
  // Some exporters count a clip's keys from its start, so that they fill the range already.
  if (has_range && std::abs(take.end - take.start - clip.duration) > 1e-3) {
    cut_clip(clip, std::clamp(take.start, 0.0, clip.duration),
             std::clamp(take.end, 0.0, clip.duration));
  }
  clip.name = take.name;
  clip.file = context.file;
  return clip;
}

void name_meshes(source::Model& model) {
  std::vector<int> counts(model.joints.size()), seen(model.joints.size());
  for (const source::Mesh& mesh : model.meshes) ++counts[mesh.joint];
  for (source::Mesh& mesh : model.meshes) {
    mesh.name = model.joints[mesh.joint].name;
    if (mesh.skin >= 0 && mesh.skin < std::ssize(model.skins))
      model.skins[mesh.skin].name = mesh.name;
    if (counts[mesh.joint] > 1) mesh.name += fmt::format("/{}", seen[mesh.joint]++);
  }
}

}  // namespace

FlatScene import_or_refuse(const ReadContext& context, std::string_view bytes,
                           const char* extension) {
  Result<FlatScene> scene = import_flat_scene(bytes, extension);
  if (scene && is_sound(*scene)) return *std::move(scene);
  std::string cause = scene ? "its result makes no sense" : scene.error().message;
  const std::string alias = fmt::format("$$$___magic___$$$.{}", extension);  // of a file in memory
  if (const std::size_t at = cause.find(alias); at != cause.npos) {
    const bool has_line = cause.compare(at + alias.size(), 1, ":") == 0;
    cause.replace(at, alias.size() + (has_line ? 1 : 0), has_line ? "line " : "the file");
  }
  refuse("damaged-file", {context.file}, "Assimp could not read the file: " + cause.substr(0, 300),
         "Export it again, as glTF or FBX if you can.");
}

std::vector<SceneNode> scene_nodes(const FlatScene& scene) {
  std::vector<SceneNode> nodes;
  nodes.reserve(scene.nodes.size());
  for (const FlatScene::Node& node : scene.nodes)
    nodes.push_back({{node.name, node.parent, node.rest}});
  for (const source::Mesh& mesh : scene.meshes) nodes[mesh.joint].wanted = true;
  for (const source::Skin& skin : scene.skins) {
    for (const int joint : skin.joints) nodes[joint].wanted = true;
  }
  for (const FlatScene::Take& take : scene.takes) {
    for (const FlatScene::Curve& curve : take.curves) nodes[curve.node].wanted = true;
  }
  return nodes;
}

source::Model build_model(FlatScene scene, const std::vector<SceneNode>& nodes,
                          const ReadContext& context) {
  const JointSelection selection = select_joints(nodes, context.file, context.diagnostics);
  source::Model model{.file = context.file,
                      .joints = selection.joints,
                      .skins = std::move(scene.skins),
                      .meshes = std::move(scene.meshes)};
  for (source::Skin& skin : model.skins) {
    for (int& joint : skin.joints) joint = selection.joint_of_node[joint];
  }
  for (source::Mesh& mesh : model.meshes) mesh.joint = selection.joint_of_node[mesh.joint];
  name_meshes(model);
  const auto rest = std::make_shared<const source::Pose>(rest_pose(model));
  for (FlatScene::Take& take : scene.takes)
    model.clips.push_back(build_clip(take, selection, rest, context));
  make_names_unique(model.meshes, "mesh", context.file, context.diagnostics);
  make_names_unique(model.clips, "clip", context.file, context.diagnostics);
  return model;
}

}  // namespace animkiln::importers
