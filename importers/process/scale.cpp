#include "importers/process/scale.h"

namespace animkiln::importers {
namespace {

void scale_all(std::vector<Vec3>& points, double factor) {
  for (Vec3& point : points)
    point = source::to_runtime(glm::dvec3(point.x, point.y, point.z) * factor);
}

}  // namespace

void scale_model(source::Model& model, double factor) {
  if (factor == 1) return;
  for (source::Joint& joint : model.joints) joint.rest.position *= factor;
  for (source::Skin& skin : model.skins) {
    for (glm::dmat4& matrix : skin.inverse_binds)
      matrix[3] *= glm::dvec4(factor, factor, factor, 1);
  }
  for (source::Mesh& mesh : model.meshes) {
    scale_all(mesh.positions, factor);
    for (auto& target : mesh.morph_targets) scale_all(target.position_offsets, factor);
  }
  const auto by = static_cast<float>(factor);
  for (source::SpringBone& bone : model.springs) {
    bone.tail_offset = bone.tail_offset * by;
    bone.gravity = bone.gravity * by;
    bone.stiffness *= by;
    bone.radius *= by;
  }
  for (source::SpringCollider& collider : model.spring_colliders) {
    collider.a = collider.a * by;
    collider.b = collider.b * by;
    collider.radius *= by;
  }
  for (source::Clip& clip : model.clips) {
    clip.sample = [inner = std::move(clip.sample), factor](double time, source::Pose& pose) {
      inner(time, pose);
      for (source::Transform& joint : pose.joints) joint.position *= factor;
    };
  }
}

}  // namespace animkiln::importers
