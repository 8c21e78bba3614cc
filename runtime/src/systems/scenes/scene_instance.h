#pragma once

#include <animkiln/animator.h>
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

/// One thing that a cue does.
struct CueAction {
  enum class Kind : std::uint8_t {
    set,           ///< The property or parameter `name`, to `value`.
    play,          ///< `asset`. On a layer, `name` is the mask and `value` the weight.
    state,         ///< Enters `name`.
    layer_weight,  ///< These two give `value` to the one at `index`.
    ik_weight,
    morph,   ///< `value` holds the value of `name`, and then its weight.
    attach,  ///< To the joint `name` of `parent`.
    detach,
    event,  ///< Fires `name`, from the scene's cue at `index`.
    warp,   ///< Over the window `name`, to the point `value` of `parent`, heading `from`.
  };
  static constexpr std::uint32_t no_layer = ~std::uint32_t{0};

  double time = 0;
  Entity entity;
  Name name;
  Value value;
  std::uint32_t index = no_layer;
  Entity parent;
  double fade = 0;
  double delay = 0;
  double from = 0;
  double fade_out = 0;
  AssetId asset{};
  float speed = 1;
  Kind kind = Kind::set;
  LoopMode loop = LoopMode::once;
  LayerSpace space = LayerSpace::local;
  bool has_from = false;
  bool has_loop = false;
  bool inertial = false;
  bool sync = false;
  bool mute_outgoing = false;

  void set_options(const PlayOptions& options);
  PlayOptions play_options() const;
};

/// How one of the game's entities took a role.
struct TakenRole {
  Name name;
  Transform start;  ///< In the world.
  double fade = 0;
  std::uint32_t takes_transform = 0;
  std::uint32_t takes_play = 0;
};

/// An IK goal that the scene has lent to a role, and fades in.
struct LentGoal {
  Entity entity;
  Name joint;  ///< The goal's first, to tell that it is still at `index`.
  double fade = 0;
  std::uint32_t index = 0;
  float weight = 1;
};

/// On the entity that stands for a spawned scene.
struct SceneInstance {
  struct Progress {
    double time = 0;
    std::uint64_t actions_done = 0;
    std::uint32_t living = 0;  ///< Of the entities that it spawned.
    std::uint32_t borrowed = 0;
    AssetId scene{};
    std::uint32_t exact = 0;
    double duration = 0;
  };

  Vector<SceneEntry> entries;  ///< Sorted by the names' hashes.
  Vector<CueAction> actions;   ///< Sorted by time.
  Vector<TakenRole> roles;
  Vector<LentGoal> goals;
  Progress progress;

  auto saved_fields() { return std::tie(entries, actions, roles, goals, progress); }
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
