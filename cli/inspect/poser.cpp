#include "cli/inspect/poser.h"

#include <animkiln/skinning.h>

#include <algorithm>

#include "cli/shell/failure.h"

namespace animkiln::cli {
namespace {

Model model_of(const Clip& clip) {
  const std::optional<Asset> owner = clip.owner();
  if (!owner) fail(clip.error("belongs to no model").message);
  const Model model = take(Model::from(*owner));
  if (!clip.fits(model)) fail(clip.error("does not fit its model").message);
  return model;
}

void grow(Bounds& box, Vec3 p) {
  box.min = {std::min(box.min.x, p.x), std::min(box.min.y, p.y), std::min(box.min.z, p.z)};
  box.max = {std::max(box.max.x, p.x), std::max(box.max.y, p.y), std::max(box.max.z, p.z)};
}

}  // namespace

Poser::Poser(const Clip& clip) : Poser(clip, model_of(clip)) {}

Poser::Poser(Clip clip, Model model)
    : clip_(std::move(clip)),
      model_(std::move(model)),
      values_(LocalPose::size_for(model_)),
      difference_(values_.size()),
      joints_(model_.joint_count()) {}

void Poser::pose_at(double time) {
  const LocalPose pose(model_, values_);
  if (clip_.additive()) {
    const LocalPose difference(model_, difference_);
    sample_clip(model_, clip_, time, difference);
    rest_pose(model_, pose);
    add_pose(pose, difference, 1);
  } else {
    sample_clip(model_, clip_, time, pose);
  }
  model_matrices(model_, pose, joints_);
}

std::optional<Bounds> Poser::skin_bounds(std::span<const Mesh> meshes) {
  std::optional<Bounds> box;
  for (const Mesh& mesh : meshes) {
    if (!mesh.skin()) continue;
    const Skin skin = model_.skin(*mesh.skin());
    bones_.resize(skin.joints.size());
    vertices_.resize(mesh.vertex_count());
    if (!skinning_matrices(skin, joints_, bones_) ||
        !skin_mesh(mesh, bones_, morphs(), vertices_)) {
      fail(mesh.error("does not fit its model").message);
    }
    for (const Vec3 vertex : vertices_) {
      if (!box) box = Bounds{vertex, vertex};
      grow(*box, vertex);
    }
  }
  return box;
}

}  // namespace animkiln::cli
