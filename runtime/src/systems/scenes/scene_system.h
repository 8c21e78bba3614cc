#pragma once

#include <animkiln/name.h>
#include <animkiln/playback.h>
#include <animkiln/value.h>
#include <animkiln/world.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/system.h"
#include "runtime/src/systems/followers/course.h"
#include "runtime/src/systems/hierarchy_system.h"

namespace animkiln::detail {

/// A name in a spawned scene. Its landmark outlives the entity, for followers that set out later.
struct CastRow {
  Name name;
  Landmark landmark;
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

  std::vector<CastRow> cast;       ///< Sorted by the names' hashes.
  std::vector<CueAction> actions;  ///< Sorted by time.
  Progress progress;

  const CastRow* find(Name name) const;
  CastRow* find(Name name) { return const_cast<CastRow*>(std::as_const(*this).find(name)); }
};

/// On each entity that a scene spawned.
struct SceneMember {
  Entity scene;
  Name name;
  Name source;
  Name target;
};

class SceneSystem final : public System {
 public:
  explicit SceneSystem(World& world)
      : world_(world),
        instances_(world.pool<SceneInstance>()),
        members_(world.pool<SceneMember>()) {}

  /// Looks a name up in the scene that spawned `member`. Unknown if there is no such thing.
  Landmark landmark(Entity member, Name name) const;
  /// The source and the target that its scene gives an entity.
  Course usual_course(Entity member) const;
  /// For a follower that names a source, a target, both or neither. Each that is known in `given`
  /// takes the place of its name.
  Course course_of(Entity member, Name source, Name target, const Course& given) const;
  /// Calls `visit(entity)` for each that the same scene spawned and that rides on `member`.
  template <class Visit>
  void for_each_rider(Entity member, Visit visit) const {
    const SceneMember* membership = members_.find(member);
    const SceneInstance* instance = instance_of(membership);
    if (instance == nullptr || instance->find(membership->name)->is_parent == 0) return;
    for_each_descendant(world_, member, [&](Entity other) {
      const SceneMember* theirs = members_.find(other);
      if (theirs != nullptr && theirs->scene == membership->scene) visit(other);
    });
  }

  void update(double dt) override;
  void on_destroy(Entity entity) override;
  void mark_assets(AssetMarker& marker) const override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  const SceneInstance* instance_of(const SceneMember* member) const {
    return member != nullptr ? instances_.find(member->scene) : nullptr;
  }
  void act(const CueAction& action);

  World& world_;
  Pool<SceneInstance>& instances_;
  Pool<SceneMember>& members_;
  std::vector<Entity> restored_;
};

}  // namespace animkiln::detail
