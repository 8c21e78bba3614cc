#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/skinning.h>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/animation/system.h"
#include "runtime/src/systems/editable_pose.h"
#include "runtime/src/systems/ik/ik_system.h"

namespace animkiln {
namespace {

detail::EditablePose pose_of(const World& world, Entity entity) {
  return editable_pose(detail::animation_system(world), entity);
}

}  // namespace

detail::AnimationSystem& detail::animation_system(const World& world) {
  return detail::WorldCore::of(world).system<AnimationSystem>();
}

detail::EditablePose detail::editable_pose(const AnimationSystem& system, Entity entity) {
  const Seat seat = system.find(entity);
  if (!seat) return {};
  return {seat.crowd->model, seat.matrices(), seat.morphs(), seat.character().fresh};
}

void detail::pose_carriers(World& world, Entity entity) {
  for (; entity; entity = parent_of(world, entity)) {
    if (animation_system(world).pose_if_new(entity))
      detail::WorldCore::of(world).system<IkSystem>().reach(entity);
  }
}

Entity spawn_model(World& world, const Model& model, const Transform& transform) {
  return detail::animation_system(world).spawn(model, transform);
}

const Model* model_of(const World& world, Entity entity) { return pose_of(world, entity).model; }

std::span<const Matrix> joint_matrices(const World& world, Entity entity) {
  return pose_of(world, entity).matrices;
}

std::span<const float> morph_weights(const World& world, Entity entity) {
  return pose_of(world, entity).morphs;
}

std::span<const Matrix> skinning_matrices(World& world, Entity entity, std::size_t skin) {
  const detail::EditablePose pose = pose_of(world, entity);
  if (pose.model == nullptr) return {};
  const Skin bones = pose.model->skin(skin);
  std::vector<Matrix>& matrices = detail::animation_system(world).skinning_scratch();
  matrices.resize(bones.joints.size());
  skinning_matrices(bones, pose.matrices, matrices);
  return matrices;
}

std::span<const Voice> voices(const World& world) {
  return detail::animation_system(world).voices();
}

}  // namespace animkiln
