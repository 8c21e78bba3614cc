#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/skinning.h>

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
  const Skin bones = slot.crowd->model->skin(skin);
  detail::Vector<Matrix>& matrices =
      detail::find_system<detail::CharacterSystem>(world)->skinning_scratch();
  matrices.resize(bones.joints.size());
  skinning_matrices(bones, slot.matrices(), matrices);
  return matrices;
}

std::span<const Voice> voices(const World& world) {
  const auto* system = detail::find_system<detail::CharacterSystem>(world);
  return system != nullptr ? system->voices() : std::span<const Voice>();
}

}  // namespace animkiln
