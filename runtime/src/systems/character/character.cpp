#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/skinning.h>

#include <utility>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/systems/character/character_system.h"

namespace animkiln {
namespace {

detail::CharacterSlot find_character(const World& world, Entity entity) {
  const auto* system = detail::find_system<detail::CharacterSystem>(world);
  return system != nullptr ? system->find(entity) : detail::CharacterSlot{};
}

}  // namespace

void detail::pose_with_parents(World& world, Entity entity) {
  Characters* characters = find_system<Characters>(world);
  for (; characters != nullptr && entity; entity = parent_of(world, entity))
    characters->pose_if_new(entity);
}

Entity spawn_model(World& world, const Model& model, const Transform& transform) {
  return detail::use_system<detail::CharacterSystem>(world).spawn(model, transform);
}

const Model* model_of(const World& world, Entity entity) {
  const detail::CharacterSlot slot = find_character(world, entity);
  return slot ? slot.crowd->model : nullptr;
}

std::span<const Matrix> joint_matrices(const World& world, Entity entity) {
  const detail::CharacterSlot slot = find_character(world, entity);
  return slot ? slot.matrices() : std::span<Matrix>();
}

std::span<const float> morph_weights(const World& world, Entity entity) {
  const detail::CharacterSlot slot = find_character(world, entity);
  return slot ? slot.morphs() : std::span<float>();
}

std::span<const Matrix> skinning_matrices(World& world, Entity entity, std::size_t skin) {
  const detail::CharacterSlot slot = find_character(world, entity);
  if (!slot) {
    detail::report_missing(world, entity, "skinning_matrices", "model");
    return {};
  }
  const detail::Crowd& crowd = *slot.crowd;
  const Skin bones = crowd.model->skin(skin);
  if (bones.joints.empty()) return {};
  const std::span<Matrix> own = slot.chunk->skinning_of(slot.lane, crowd.first_bones.back())
                                    .subspan(crowd.first_bones[skin], bones.joints.size());
  skinning_matrices(bones, slot.matrices(), own);
  return own;
}

std::size_t write_skinning_matrices(const World& world, std::span<const Entity> entities,
                                    std::span<Matrix> out, std::size_t skin) {
  const detail::Crowd* crowd = nullptr;
  Skin bones;
  std::size_t count = 0;
  for (const Entity entity : entities) {
    const detail::CharacterSlot slot = find_character(world, entity);
    if (!slot) {
      detail::report_missing(world, entity, "write_skinning_matrices", "model");
      continue;
    }
    if (std::exchange(crowd, slot.crowd) != slot.crowd) bones = crowd->model->skin(skin);
    if (count < out.size()) skinning_matrices(bones, slot.matrices(), out.subspan(count));
    count += bones.joints.size();
  }
  return count;
}

std::span<const Matrix> pose_now(World& world, Entity entity) {
  const detail::CharacterSlot slot = find_character(world, entity);
  if (!slot) {
    detail::report_missing(world, entity, "pose_now", "model");
    return {};
  }
  detail::find_system<detail::CharacterSystem>(world)->pose_now(slot);
  return slot.matrices();
}

std::span<const Voice> voices(const World& world) {
  const auto* system = detail::find_system<detail::CharacterSystem>(world);
  return system != nullptr ? system->voices() : std::span<const Voice>();
}

}  // namespace animkiln
