#include "runtime/src/systems/scenes/scene_system.h"

#include <animkiln/animator.h>
#include <animkiln/properties.h>
#include <animkiln/scene.h>

#include <algorithm>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/play/playables.h"

namespace animkiln {
namespace detail {

SceneSystem::SceneSystem(World& world)
    : world_(world), instances_(world.pool<SceneInstance>()), members_(world.pool<SceneMember>()) {
  WorldCore::of(world).schedule<&SceneSystem::update>(Phase::cues, this, "animkiln: cues");
}

// The spawn has checked what it could. A cue whose entity or asset has gone since does nothing.
void SceneSystem::act(const CueAction& action) {
  if (!world_.alive(action.entity)) return;
  if (action.asset != AssetId::none) {
    play_interned(world_, action.entity, action.asset, action.play_options());
  } else if (property_type(world_, action.name)) {
    set_property(world_, action.entity, action.name, action.value);
  } else if (auto* animator = world_.find<Animator>(action.entity)) {
    animator->set(action.name, action.value.as<float>());
  }
}

void SceneSystem::update(double dt) {
  for (std::size_t row = 0; row < instances_.size(); ++row) {
    SceneInstance& instance = instances_.components()[row];
    SceneInstance::Progress& progress = instance.progress;
    if (progress.borrowed != 0) {
      for (SceneEntry& part : instance.entries) {
        if (part.borrowed != 0) part.tracked.refresh(world_);
      }
    }
    while (progress.actions_done < instance.actions.size() &&
           instance.actions[progress.actions_done].time <= progress.time + time_epsilon) {
      act(instance.actions[progress.actions_done++]);
    }
    progress.time += dt;

    const bool has_cues = progress.borrowed != 0 && progress.actions_done < instance.actions.size();
    if (progress.living == 0 && !has_cues) world_.defer_destroy(instances_.entities()[row]);
  }
}

void SceneSystem::on_destroy(Entity entity) {
  if (const SceneMember* member = members_.find(entity)) {
    SceneInstance* instance = instances_.find(member->scene);
    if (instance == nullptr) return;
    instance->find(member->name)->tracked.refresh(world_);
    --instance->progress.living;
  } else if (SceneInstance* instance = instances_.find(entity)) {
    for (const SceneEntry& part : instance->entries) {
      if (part.borrowed == 0 && world_.alive(part.tracked.entity))
        world_.destroy(part.tracked.entity);
    }
  }
}

void SceneSystem::mark_assets(AssetMarker& marker) const {
  for (const SceneInstance& instance : instances_.components()) {
    for (std::size_t i = instance.progress.actions_done; i < instance.actions.size(); ++i) {
      marker.mark(instance.actions[i].asset);
    }
  }
}

void SceneSystem::save(SnapshotWriter& out) const {
  out.write(members_);
  out.write(instances_);
}

void SceneSystem::restore(SnapshotReader& in) {
  in.read(members_);
  in.read(instances_);
}

}  // namespace detail

Entity find_entity(const World& world, Entity scene, Name name) {
  const auto* instance = world.find<detail::SceneInstance>(scene);
  const detail::SceneEntry* row = instance != nullptr ? instance->find(name) : nullptr;
  return row != nullptr && world.alive(row->tracked.entity) ? row->tracked.entity : Entity{};
}

}  // namespace animkiln
