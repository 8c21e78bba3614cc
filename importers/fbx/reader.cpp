#include "importers/fbx/reader.h"

#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>

#include "importers/fbx/ascii.h"
#include "importers/fbx/binary.h"
#include "importers/fbx/materials.h"
#include "importers/fbx/posed_normals.h"
#include "importers/fbx/shapes.h"
#include "importers/fbx/skin.h"
#include "importers/fbx/unsupported.h"
#include "importers/process/repair_model.h"
#include "importers/process/select_joints.h"
#include "importers/source/curve.h"
#include "importers/text/encoding.h"

namespace animkiln::importers {
namespace fbx {
namespace {

/// What all the clips of one file share.
struct PoseSampler {
  Rig rig;
  std::vector<source::Transform> rest_locals;
  std::vector<double> rest_percents;
  std::vector<MorphRule> morph_rules;

  void sample(const Take& take, double time, source::Pose& pose) const {
    time = std::clamp(time, 0.0, take.duration);
    std::vector<source::Transform> locals = rest_locals;
    take.move_nodes(rig, time, locals);
    rig.to_joints(locals, pose.joints);

    std::vector<double> percents = rest_percents;
    take.move_shapes(time, percents);
    for (std::size_t i = 0; i < morph_rules.size(); ++i) {
      pose.morphs[i] = morph_rules[i].weight(percents[morph_rules[i].channel]);
    }
  }
};

bool varies(const NodeTrack& track) {
  return !std::all_of(track.axes.begin(), track.axes.end(), std::mem_fn(&Curve::is_constant));
}

/// Looks at the take wherever a scale has a key, and between those times.
void add_helpers_for(const Take& take, std::vector<source::Transform> locals, Rig& rig) {
  std::vector<double> times = {0, take.duration};
  std::vector<bool> turning(rig.nodes.size());
  for (const Layer& layer : take.layers) layer.percent.append_corners(times);
  const bool weights_vary = times.size() > 2;
  for (const NodeTrack& track : take.node_tracks) {
    if (track.channel == Channel::scaling) {
      for (const Curve& curve : track.axes) curve.append_corners(times);
    } else if (track.channel != Channel::translation && (weights_vary || varies(track))) {
      turning[track.node] = true;
    }
  }
  for (double& time : times) time = std::clamp(time, 0.0, take.duration);
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  double previous = 0;
  for (const double time : times) {
    for (const double at : {(previous + time) / 2, time}) {
      take.move_nodes(rig, at, locals);
      rig.add_helpers_for(locals, turning);
    }
    previous = time;
  }
}

std::vector<source::Joint> settle_joints(Scene& scene, Rig& rig, const std::vector<Take>& takes) {
  if (std::any_of(rig.nodes.begin(), rig.nodes.end(), std::mem_fn(&Node::scale_is_undone))) {
    const std::vector<source::Transform> rest = rig.rest_locals();
    rig.add_helpers_for(rest, std::vector<bool>(rest.size()));
    for (const Take& take : takes) add_helpers_for(take, rest, rig);
  }
  std::vector<source::Joint> joints = rig.make_joints();
  if (joints.size() > max_joints) {
    refuse("too-many-joints", {scene.document.file()},
           fmt::format("with the helpers that its uneven scales need, the model has {} joints, and "
                       "the limit is {}",
                       joints.size(), max_joints),
           "Export fewer bones, or scale joints evenly.");
  }
  make_names_unique(joints, "joint", scene.document.file(), scene.diagnostics);
  return joints;
}

/// The mesh of one node. A geometry that several nodes show is read for each.
struct MeshNode {
  int node = 0;
  const Object* geometry = nullptr;
  std::vector<const Object*> materials;
  Surface surface;
};

std::vector<MeshNode> read_mesh_nodes(Scene& scene, const SceneRig& rig, bool with_vertices,
                                      BlendShapes& shapes) {
  std::vector<MeshNode> meshes;
  Triangulator triangulator;
  for (std::size_t i = 0; i < rig.objects.size(); ++i) {
    const Object& object = *rig.objects[i];
    const std::vector<const Object*> geometries = object.parts("Geometry", "Mesh");
    if (geometries.empty()) continue;
    const Node& node = rig.rig.nodes[i];
    const Place place = scene.place("mesh", node.name);
    MeshNode mesh{static_cast<int>(i), geometries.front(), object.parts("Material")};
    const glm::dmat4 transform = glm::dmat4(glm::dmat3(node.metres)) * geometric_transform(object);
    if (with_vertices) {
      mesh.surface = read_surface(scene, *mesh.geometry, transform, mesh.materials.size(),
                                  triangulator, place);
    }
    read_blend_shapes(scene, node.name, *mesh.geometry, mesh.surface, shapes, place);
    meshes.push_back(std::move(mesh));
  }
  make_names_unique(shapes.morphs, "morph", scene.document.file(), scene.diagnostics);
  return meshes;
}

void add_meshes(Scene& scene, const SceneRig& rig, std::span<const glm::dmat4> rest, MeshNode& from,
                MaterialReader& materials, source::Model& model) {
  const Node& node = rig.rig.nodes[from.node];
  auto skin = read_skin(scene, rig, rest, from.node, *from.geometry, from.surface,
                        scene.place("mesh", node.name));
  const int skin_index = skin ? static_cast<int>(model.skins.size()) : -1;
  if (skin) model.skins.push_back(*std::move(skin));
  for (Part& part : from.surface.parts) {
    source::Mesh& mesh = model.meshes.emplace_back(std::move(part.mesh));
    mesh.name = node.name;
    mesh.joint = node.joint;
    mesh.skin = skin_index;
    mesh.visible = node.visible;
    mesh.lod = node.lod;
    if (skin_index >= 0) unpose_normals(model.skins[skin_index], rest, mesh);
    if (!from.materials.empty()) materials.read(*from.materials[part.material_slot], mesh);
  }
}

/// Each take's curves. One that says nothing in any take is left out, with its vector's other
/// parts.
std::vector<std::vector<source::Curve>> trace_properties(const std::vector<Take>& takes) {
  const auto whole = [](const std::string& name) {
    return name.size() > 2 && name[name.size() - 2] == '.' ? name.substr(0, name.size() - 2) : name;
  };
  std::vector<std::vector<source::Curve>> all;
  std::set<std::string> telling;
  for (const Take& take : takes) {
    all.emplace_back();
    for (const auto& [name, track] : take.property_tracks) {
      const source::Curve& curve = all.back().emplace_back(take.trace_property(name));
      const auto unsaid = static_cast<float>(track.is_built_in ? track.rest : 0);
      if (!is_flat(curve) || static_cast<float>(curve.keys[0].value) != unsaid)
        telling.insert(whole(name));
    }
  }
  for (std::vector<source::Curve>& curves : all)
    std::erase_if(curves, [&](const auto& curve) { return !telling.contains(whole(curve.name)); });
  return all;
}

source::Clip make_clip(Take take, const std::shared_ptr<const PoseSampler>& sampler) {
  source::Clip clip{.name = take.name, .duration = take.duration};
  clip.keys = take.corners();
  clip.steps = take.jumps();
  for (const int node : take.animated_nodes) {
    clip.animated_joints.push_back(sampler->rig.nodes[node].joint);
  }
  clip.sample = [sampler, shared = std::make_shared<const Take>(std::move(take))](
                    double time, source::Pose& pose) { sampler->sample(*shared, time, pose); };
  return clip;
}

source::Model read_model(Scene& scene, const ReadContext& context) {
  const Settings settings = read_settings(scene);
  SceneRig rig = read_rig(scene, settings);
  warn_of_unsupported(scene, rig);
  BlendShapes shapes;
  std::vector<MeshNode> mesh_nodes = read_mesh_nodes(scene, rig, context.meshes, shapes);
  std::vector<Take> takes = read_takes(scene, settings, rig, shapes.channels);

  source::Model model{.file = scene.document.file(),
                      .joints = settle_joints(scene, rig.rig, takes),
                      .morphs = std::move(shapes.morphs)};
  const std::vector<glm::dmat4> rest = source::model_matrices(model, source::rest_pose(model));
  MaterialReader materials(context, scene, model);
  for (MeshNode& mesh_node : mesh_nodes) add_meshes(scene, rig, rest, mesh_node, materials, model);
  repair_model(model, scene.diagnostics);

  const auto sampler = std::make_shared<const PoseSampler>(PoseSampler{
      rig.rig, rig.rig.rest_locals(), std::move(shapes.rest_percents), std::move(shapes.rules)});
  std::vector<std::vector<source::Curve>> curves = trace_properties(takes);
  for (Take& take : takes) {
    source::Clip& clip = model.clips.emplace_back(make_clip(std::move(take), sampler));
    clip.curves = std::move(curves[model.clips.size() - 1]);
    clip.file = model.file;
    clip.rate = settings.frame_rate;
  }
  return model;
}

}  // namespace
}  // namespace fbx

bool looks_like_fbx(std::string_view bytes) {
  return fbx::starts_as_binary(bytes) || fbx::starts_as_ascii(bytes);
}

source::Model read_fbx(const ReadContext& context) {
  fbx::Document document(context.file, context.bytes);
  fbx::Scene scene(document, context.diagnostics);
  return fbx::read_model(scene, context);
}

}  // namespace animkiln::importers
