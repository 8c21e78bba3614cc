#include "importers/assimp/build_model.h"

#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "importers/check/first_key.h"
#include "importers/process/repair_model.h"
#include "importers/text/encoding.h"

namespace animkiln::importers {
namespace {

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
                      "Fix the key, and export again.");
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
  warn_of_first_key(channels, place, context.diagnostics);
  source::Clip clip = source::make_keyed_clip(std::move(channels), rest);
  clip.name = take.name;
  clip.file = context.file;
  return clip;
}

void name_meshes(source::Model& model) {
  std::vector<int> counts(model.joints.size()), seen(model.joints.size());
  for (const source::Mesh& mesh : model.meshes) ++counts[mesh.joint];
  for (source::Mesh& mesh : model.meshes) {
    mesh.name = model.joints[mesh.joint].name;
    mesh.material = decode_name(mesh.material);
    if (mesh.skin >= 0 && mesh.skin < std::ssize(model.skins))
      model.skins[mesh.skin].name = mesh.name;
    if (counts[mesh.joint] > 1) mesh.name += fmt::format("/{}", seen[mesh.joint]++);
  }
}

}  // namespace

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

JointSelection select_below_root(std::vector<SceneNode> nodes, const ReadContext& context) {
  nodes[0].joint.helper = !nodes[0].wanted;
  if (!nodes[0].wanted && to_matrix(nodes[0].joint.rest) == glm::dmat4(1)) {
    for (SceneNode& node : nodes) {
      if (node.joint.parent == 0) node.joint.parent = -1;
    }
  }
  return select_joints(nodes, context.file, context.diagnostics);
}

source::Model build_model(FlatScene scene, const JointSelection& selection,
                          const ReadContext& context) {
  source::Model model{.file = context.file,
                      .joints = selection.joints,
                      .skins = std::move(scene.skins),
                      .meshes = std::move(scene.meshes)};
  for (source::Skin& skin : model.skins) {
    for (int& joint : skin.joints) joint = selection.joint_of_node[joint];
  }
  for (source::Mesh& mesh : model.meshes) mesh.joint = selection.joint_of_node[mesh.joint];
  name_meshes(model);
  repair_model(model, context.diagnostics);
  const auto rest = std::make_shared<const source::Pose>(rest_pose(model));
  for (FlatScene::Take& take : scene.takes)
    model.clips.push_back(build_clip(take, selection, rest, context));
  make_names_unique(model.meshes, "mesh", context.file, context.diagnostics);
  make_names_unique(model.clips, "clip", context.file, context.diagnostics);
  return model;
}

}  // namespace animkiln::importers
