#include "runtime/src/systems/scenes/scene_system.h"

#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/properties.h>
#include <animkiln/scene.h>

#include <algorithm>
#include <ranges>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/scene/views.h"
#include "runtime/src/systems/character/characters.h"
#include "runtime/src/systems/play/playables.h"

namespace animkiln {
namespace detail {
namespace {

bool is_in_place(const World& world, const LentGoal& lent) {
  const std::span<const IkGoal> goals = ik_goals(world, lent.entity);
  return lent.index < goals.size() && goals[lent.index].joints[0] == lent.joint;
}

}  // namespace

SceneSystem::SceneSystem(World& world)
    : world_(world), instances_(world.pool<SceneInstance>()), members_(world.pool<SceneMember>()) {
  WorldCore::of(world).schedule<&SceneSystem::update>(Phase::cues, this, "animkiln: cues");
}

/// Brings a character to a cue's moment, or with `with_poses` all that the entity hangs from.
void SceneSystem::catch_up(Entity entity, double offset, bool with_poses) {
  Characters* characters = find_system<Characters>(world_);
  if (offset == 0 || characters == nullptr) return;
  characters->advance_until(entity, offset);
  while (with_poses && (entity = parent_of(world_, entity))) {
    characters->advance_until(entity, offset);
    if (model_of(world_, entity) != nullptr) pose_now(world_, entity);
  }
}

// The spawn has checked what it could. A cue whose entity or asset has gone since does nothing.
void SceneSystem::act(const SceneInstance& instance, const CueAction& action, double offset,
                      double dt) {
  using Kind = CueAction::Kind;
  const Entity entity = action.entity;
  if (!world_.alive(entity)) return;
  WorldCore& core = WorldCore::of(world_);
  core.lag = dt - offset;
  const Asset* asset = core.assets.get(action.asset);
  const bool is_delayed = asset != nullptr && !playable(*asset)->skeletal;
  if (!is_delayed) catch_up(entity, offset, action.kind == Kind::detach);

  auto* animator = world_.find<Animator>(entity);
  PlayOptions options = action.play_options();
  const float number = action.value.as<float>();
  switch (action.kind) {
    case Kind::set:
      if (property_type(world_, action.name)) {
        set_property(world_, entity, action.name, action.value);
      } else if (animator != nullptr) {
        animator->set(action.name, number);
      }
      break;
    case Kind::play:
      if (is_delayed) options.delay += offset;
      if (asset != nullptr && action.index == CueAction::no_layer) {
        play_interned(world_, entity, action.asset, options);
      } else if (asset != nullptr && animator != nullptr) {
        animator->play_layer(action.index, *asset,
                             {action.name, number, action.space, action.fade_out}, options);
      }
      break;
    case Kind::state:
      if (animator == nullptr) break;
      animator->graph().set_state(action.index == CueAction::no_layer
                                      ? animator->node()
                                      : animator->layer_node(action.index),
                                  action.name, options);
      break;
    case Kind::layer_weight:
      if (animator != nullptr) animator->set_layer_weight(action.index, number);
      break;
    case Kind::ik_weight:
      set_ik_weight(world_, entity, action.index, number);
      break;
    case Kind::morph:
      action.value.numbers[1] > 0
          ? void(set_morph(world_, entity, action.name, number, action.value.numbers[1]))
          : clear_morph(world_, entity, action.name);
      break;
    case Kind::attach:
      if (attach(world_, entity, action.parent, action.name)) world_.add<Transform>(entity);
      break;
    case Kind::detach:
      detach(world_, entity);
      break;
    case Kind::warp:
      warp_to(world_, entity,
              {action.name, action.value.as<Vec3>(), action.parent,
               action.has_from ? std::optional(static_cast<float>(action.from)) : std::nullopt});
      break;
    case Kind::event:
      if (const auto* scene = core.assets.get<Scene>(instance.progress.scene)) {
        if (const auto event = find_cue_event(*scene, action.name, action.index)) {
          core.events.push_back({entity, EventType::event, event->name, scene->name(), event->time,
                                 1, event->value, core.lag, event->text});
        }
      }
      break;
  }
  core.lag = dt;
}

void fade_lent_goals(World& world, const SceneInstance& instance, double before) {
  for (const LentGoal& goal : instance.goals) {
    if (before >= goal.fade || !is_in_place(world, goal)) continue;
    const double share = goal.fade > 0 ? std::min(instance.progress.time / goal.fade, 1.0) : 1;
    set_ik_weight(world, goal.entity, goal.index, goal.weight * static_cast<float>(share));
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
    for (; progress.actions_done < instance.actions.size(); ++progress.actions_done) {
      const CueAction& action = instance.actions[progress.actions_done];
      const double offset = action.time - progress.time;
      const bool is_late = offset <= time_epsilon;
      if (!is_late && (progress.exact == 0 || offset >= dt - time_epsilon)) break;
      act(instance, action, is_late ? 0 : offset, dt);
    }
    const double before = std::exchange(progress.time, progress.time + dt);
    fade_lent_goals(world_, instance, before);

    const bool acts_on_roles =
        (progress.borrowed != 0 && progress.actions_done < instance.actions.size()) ||
        (!instance.goals.empty() && progress.time < progress.duration);
    if (progress.living == 0 && !acts_on_roles) world_.defer_destroy(instances_.entities()[row]);
  }
}

void SceneSystem::on_destroy(Entity entity) {
  if (const SceneMember* member = members_.find(entity)) {
    SceneInstance* instance = instances_.find(member->scene);
    if (instance == nullptr) return;
    instance->find(member->name)->tracked.refresh(world_);
    --instance->progress.living;
  } else if (SceneInstance* instance = instances_.find(entity)) {
    for (const LentGoal& goal : std::views::reverse(instance->goals)) {
      if (is_in_place(world_, goal)) remove_ik(world_, goal.entity, goal.index);
    }
    for (const SceneEntry& part : instance->entries) {
      if (part.borrowed == 0 && world_.alive(part.tracked.entity))
        world_.destroy(part.tracked.entity);
    }
  }
}

void SceneSystem::mark_assets(AssetMarker& marker) const {
  for (const SceneInstance& instance : instances_.components()) {
    marker.mark(instance.progress.scene);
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

std::optional<double> scene_time(const World& world, Entity scene) {
  const auto* instance = world.find<detail::SceneInstance>(scene);
  return instance != nullptr ? std::optional(instance->progress.time) : std::nullopt;
}

Entity find_entity(const World& world, Entity scene, Name name) {
  const auto* instance = world.find<detail::SceneInstance>(scene);
  const detail::SceneEntry* row = instance != nullptr ? instance->find(name) : nullptr;
  return row != nullptr && world.alive(row->tracked.entity) ? row->tracked.entity : Entity{};
}

}  // namespace animkiln
