#include "runtime/src/systems/scenes/scene_system.h"

#include <animkiln/animator.h>
#include <animkiln/properties.h>
#include <animkiln/scene.h>

#include <algorithm>

#include "runtime/src/ecs/snapshot.h"
#include "runtime/src/systems/playables.h"

namespace animkiln {
namespace detail {

CueAction CueAction::playing(double time, Entity entity, AssetId asset,
                             const PlayOptions& options) {
  return {.time = time,
          .entity = entity,
          .asset = asset,
          .fade = options.fade,
          .delay = options.delay,
          .from = options.time.value_or(0),
          .speed = options.speed,
          .has_from = options.time.has_value(),
          .has_loop = options.loop.has_value(),
          .loop = options.loop.value_or(LoopMode::once)};
}

PlayOptions CueAction::play_options() const {
  PlayOptions options{.fade = fade, .speed = speed, .delay = delay};
  if (has_loop != 0) options.loop = loop;
  if (has_from != 0) options.time = from;
  return options;
}

const CastRow* SceneInstance::find(Name name) const {
  const auto row = std::partition_point(
      cast.begin(), cast.end(), [&](const CastRow& other) { return other.name.hash < name.hash; });
  return row != cast.end() && row->name == name ? &*row : nullptr;
}

Landmark SceneSystem::landmark(Entity member, Name name) const {
  const SceneInstance* instance = instance_of(members_.find(member));
  const CastRow* row = instance != nullptr ? instance->find(name) : nullptr;
  Landmark landmark = row != nullptr ? row->landmark : Landmark{};
  landmark.refresh(world_);
  return landmark;
}

Course SceneSystem::usual_course(Entity member) const {
  const SceneMember* membership = members_.find(member);
  if (membership == nullptr) return {};
  return {landmark(member, membership->source), landmark(member, membership->target)};
}

Course SceneSystem::course_of(Entity member, Name source, Name target, const Course& given) const {
  if (source.empty() && target.empty()) return {given.source, given.target};
  const auto choose = [&](Name name, const Landmark& instead) {
    return !name.empty() && instead.known != 0 ? instead : landmark(member, name);
  };
  return {choose(source, given.source), choose(target, given.target)};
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
      for (CastRow& part : instance.cast) {
        if (part.borrowed != 0) part.landmark.refresh(world_);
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
    instance->find(member->name)->landmark.refresh(world_);
    --instance->progress.living;
  } else if (SceneInstance* instance = instances_.find(entity)) {
    for (const CastRow& part : instance->cast) {
      if (part.borrowed == 0) world_.destroy(part.landmark.entity);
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
  out.write(instances_.entities());
  for (const SceneInstance& instance : instances_.components()) {
    out.write(instance.cast);
    out.write(instance.actions);
    out.write(instance.progress);
  }
}

void SceneSystem::restore(SnapshotReader& in) {
  in.read(members_);
  in.read(restored_);
  std::vector<SceneInstance>& instances = PoolAccess::assign(instances_, restored_);
  instances.resize(restored_.size());
  for (SceneInstance& instance : instances) {
    in.read(instance.cast);
    in.read(instance.actions);
    in.read(instance.progress);
  }
}

}  // namespace detail

Entity find_entity(const World& world, Entity scene, Name name) {
  const auto* instance = world.find<detail::SceneInstance>(scene);
  const detail::CastRow* row = instance != nullptr ? instance->find(name) : nullptr;
  return row != nullptr && world.alive(row->landmark.entity) ? row->landmark.entity : Entity{};
}

}  // namespace animkiln
