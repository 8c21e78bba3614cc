#pragma once

#include <animkiln/name.h>
#include <animkiln/playback.h>
#include <animkiln/value.h>
#include <animkiln/world.h>

#include <cstdint>
#include <tuple>
#include <utility>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/systems/followers/homing.h"
#include "runtime/src/systems/hierarchy/hierarchy_system.h"

// The components of a spawned scene, and what other systems ask of them. This links no spawning.
namespace animkiln::detail {

/// A name in a spawned scene. Its last position outlives the entity, for followers that start
/// later.
struct SceneEntry {
  Name name;
  HomingTarget tracked;
  std::uint32_t borrowed = 0;  ///< The entity is the game's, in a role.
  std::uint32_t is_parent = 0;
};

/// One thing that a cue does: it plays `asset`, or else sets `name`.
struct CueAction {
  double time = 0;
  Entity entity;
  Name name;
  Value value;
  AssetId asset{};
  double fade = 0;
  double delay = 0;
  double from = 0;
  float speed = 1;
  std::uint8_t has_from = 0;
  std::uint8_t has_loop = 0;
  LoopMode loop = LoopMode::once;
  std::uint8_t reserved = 0;

  static CueAction playing(double time, Entity entity, AssetId asset, const PlayOptions& options);
  PlayOptions play_options() const;
};

/// On the entity that stands for a spawned scene.
struct SceneInstance {
  struct Progress {
    double time = 0;
    std::uint64_t actions_done = 0;
    std::uint32_t living = 0;  ///< Of the entities that it spawned.
    std::uint32_t borrowed = 0;
  };

  Vector<SceneEntry> entries;  ///< Sorted by the names' hashes.
  Vector<CueAction> actions;   ///< Sorted by time.
  Progress progress;

  auto saved_fields() { return std::tie(entries, actions, progress); }
  const SceneEntry* find(Name name) const;
  SceneEntry* find(Name name) { return const_cast<SceneEntry*>(std::as_const(*this).find(name)); }
};

/// On each entity that a scene spawned.
struct SceneMember {
  Entity scene;
  Name name;
  Name source;
  Name target;
};

/// The source and the target that its scene gives an entity.
HomingState default_homing(const World& world, Entity member);
/// For a follower that names a source, a target, both or neither. Each that is known in `given`
/// takes the place of its name.
HomingState homing_of(const World& world, Entity member, Name source, Name target,
                      const HomingState& given);

/// Calls `visit(entity)` for each that the same scene spawned and that is attached below `member`.
template <class Visit>
void for_each_scene_attachment(const World& world, Entity member, Visit visit) {
  const SceneMember* membership = world.find<SceneMember>(member);
  const SceneInstance* instance =
      membership != nullptr ? world.find<SceneInstance>(membership->scene) : nullptr;
  if (instance == nullptr || instance->find(membership->name)->is_parent == 0) return;
  for_each_descendant(world, member, [&](Entity other) {
    const SceneMember* theirs = world.find<SceneMember>(other);
    if (theirs != nullptr && theirs->scene == membership->scene) visit(other);
  });
}

}  // namespace animkiln::detail
