#include "runtime/src/systems/scenes/scene_instance.h"

#include <algorithm>

namespace animkiln::detail {
namespace {

/// Looks a name up in the scene that spawned `member`. Unknown if there is no such thing.
HomingTarget find_target(const World& world, Entity member, Name name) {
  const SceneMember* membership = world.find<SceneMember>(member);
  const SceneInstance* instance =
      membership != nullptr ? world.find<SceneInstance>(membership->scene) : nullptr;
  const SceneEntry* entry = instance != nullptr ? instance->find(name) : nullptr;
  HomingTarget target = entry != nullptr ? entry->tracked : HomingTarget{};
  target.refresh(world);
  return target;
}

}  // namespace

void CueAction::set_options(const PlayOptions& options) {
  fade = options.fade;
  delay = options.delay;
  from = options.time.value_or(0);
  speed = options.speed;
  loop = options.loop.value_or(LoopMode::once);
  has_from = options.time.has_value();
  has_loop = options.loop.has_value();
  inertial = options.inertial;
  sync = options.sync;
  mute_outgoing = options.mute_outgoing;
}

PlayOptions CueAction::play_options() const {
  return {fade,
          speed,
          has_loop ? std::optional(loop) : std::nullopt,
          has_from ? std::optional(from) : std::nullopt,
          delay,
          inertial,
          sync,
          mute_outgoing};
}

const SceneEntry* SceneInstance::find(Name name) const {
  const auto row =
      std::partition_point(entries.begin(), entries.end(),
                           [&](const SceneEntry& other) { return other.name.hash < name.hash; });
  return row != entries.end() && row->name == name ? &*row : nullptr;
}

HomingState default_homing(const World& world, Entity member) {
  const SceneMember* membership = world.find<SceneMember>(member);
  if (membership == nullptr) return {};
  return {find_target(world, member, membership->source),
          find_target(world, member, membership->target)};
}

HomingState homing_of(const World& world, Entity member, Name source, Name target,
                      const HomingState& given) {
  if (source.empty() && target.empty()) return {given.source, given.target};
  const auto choose = [&](Name name, const HomingTarget& instead) {
    return !name.empty() && instead.known != 0 ? instead : find_target(world, member, name);
  };
  return {choose(source, given.source), choose(target, given.target)};
}

}  // namespace animkiln::detail
