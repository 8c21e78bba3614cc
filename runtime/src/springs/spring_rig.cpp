#include "runtime/src/springs/spring_rig.h"

#include <animkiln/springs.h>

#include <algorithm>

#include "runtime/src/bundle/flat.h"
#include "schemas/model_generated.h"

namespace animkiln {

detail::SpringRig::SpringRig(const Model& model) {
  const schema::Springs* stored = root<schema::Model>(model).springs();
  if (stored == nullptr) return;
  bones = array<SpringBone>(stored->bones());
  colliders = array<SpringCollider>(stored->colliders());
  collider_lists = array<std::uint16_t>(stored->collider_lists());
  centers = array<std::uint16_t>(stored->centers());
}

bool detail::SpringRig::is_valid(const Model& model) const {
  const std::size_t joints = model.joint_count();
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const SpringBone& bone = bones[i];
    if (bone.joint >= joints || bone.tail_joint >= joints || bone.space > centers.size() ||
        (i > 0 && bone.joint <= bones[i - 1].joint) ||
        (bone.parent >= i && bone.parent != no_spring) ||
        bone.collider_count > max_spring_colliders ||
        std::uint64_t{bone.first_collider} + bone.collider_count > collider_lists.size() ||
        !is_finite(bone.tail_offset) || !is_finite(bone.gravity) ||
        !is_finite(Vec3{bone.stiffness, bone.drag, bone.radius}))
      return false;
  }
  const auto is_valid_collider = [&](const SpringCollider& collider) {
    return collider.joint < joints && collider.space <= centers.size() &&
           collider.shape <= SpringCollider::Shape::plane && is_finite(collider.a) &&
           is_finite(collider.b) && std::isfinite(collider.radius);
  };
  return colliders.size() <= max_spring_colliders && centers.size() <= joints &&
         std::ranges::all_of(colliders, is_valid_collider) &&
         std::ranges::all_of(collider_lists, [&](std::size_t i) { return i < colliders.size(); }) &&
         std::ranges::all_of(centers, [&](std::size_t joint) { return joint < joints; });
}

std::size_t spring_bone_count(const Model& model) { return detail::SpringRig(model).bones.size(); }

}  // namespace animkiln
