#pragma once

#include <animkiln/pose.h>

#include <algorithm>
#include <cmath>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/character/character_system.h"

namespace animkiln::detail {

/// The table of pose passes. Within each stage they run in this order. As with any system, a row is
/// only a place: a pass is linked and installed by the first `use_system` of it.
enum class PassId : std::uint8_t {
  inertia,
  morphs,
  curve_drives,
  warping,
  matching,
  planting,
  goals,
  game,  ///< All that a game has registered.
  pose_hook,
  ragdoll,
  springs,
  lod,
  count,
};
static_assert(static_cast<std::size_t>(PassId::count) <= max_passes);

constexpr SystemId system_id(PassId pass) {
  return static_cast<SystemId>(static_cast<int>(SystemId::first_pass) + static_cast<int>(pass));
}

/// The stages that run inside a character's own update, and so must be asked for.
struct InlineStages {
  bool root_motion = false;
  bool local = false;
  bool lod = false;
};

/// Edits what a character's graph has made, at any of three stages. `dt` is the update's.
class Pass : public System {
 public:
  /// When the answer changes, call `CharacterSystem::refresh_passes`.
  virtual InlineStages stages_of(Entity /*entity*/) const { return {}; }

  /// Called on the updating thread. Other entities may be read here, and not in the next four.
  virtual void begin_update() {}
  /// For the root motion stage: a longer update is cut into parts of this many seconds.
  virtual double longest_advance(Entity /*entity*/) const { return HUGE_VAL; }
  /// Comes before each `edit_root_motion`, and before the graph advances over the interval.
  virtual void before_advance(Entity /*entity*/, const CharacterSlot& /*slot*/,
                              const Interval& /*interval*/, AdvanceScratch& /*scratch*/) {}

  /// These two are called on the world's threads, for each character that has any pass of the
  /// stage, so this one may have nothing to do. A stepped character's root motion comes in several
  /// parts.
  virtual void edit_root_motion(Entity /*entity*/, const CharacterSlot& /*slot*/,
                                Motion& /*motion*/, double /*dt*/) {}
  virtual void edit_local_pose(Entity /*entity*/, const CharacterSlot& /*slot*/, LocalPose /*pose*/,
                               double /*dt*/) {}
  /// Called once in each update, so that a pass can batch its characters. Edit only a `fresh_pose`.
  virtual void edit_model_poses(double /*dt*/) {}

  /// Between updates: what `edit_root_motion` would make of the next `dt` seconds.
  virtual void foresee_root_motion(Entity /*entity*/, const CharacterSlot& /*slot*/,
                                   Motion& /*motion*/, double /*dt*/) const {}

  /// The character has been posed ahead of its first update, for something that starts on a joint.
  virtual void edit_first_pose(Entity /*entity*/) {}
  /// The character has been posed between updates, so no time passes.
  virtual void edit_pose_now(Entity entity, const CharacterSlot& /*slot*/) {
    edit_first_pose(entity);
  }

  /// For misuse reports.
  virtual bool reads_parameter(Entity /*entity*/, Name /*parameter*/) const { return false; }

  /// For the `lod` stage: see `PoseJob::lod`.
  virtual std::span<const std::uint8_t> animated_joints(Entity /*entity*/) const { return {}; }

 protected:
  static constexpr std::size_t characters_per_task = 128;

  explicit Pass(World& world);

  /// Nowhere unless the entity was posed in this update: an older pose has been edited already.
  CharacterSlot fresh_pose(Entity entity) const {
    const CharacterSlot slot = characters_.find(entity);
    return slot && slot.character().fresh ? slot : CharacterSlot{};
  }

  /// For the world's threads, with the `parent_matrix` that `begin_update` has kept.
  Matrix placement(Entity entity, const Matrix& parent) const {
    const Transform* own = world_.find<Transform>(entity);
    return own != nullptr ? parent * to_matrix(*own) : parent;
  }

  /// Calls `visit(begin, end)` on the world's threads, for ranges that cover `count` rows.
  template <class Visit>
  void in_parallel(const char* zone, std::size_t count, Visit visit) const {
    const std::size_t tasks = (count + characters_per_task - 1) / characters_per_task;
    WorldCore::of(world_).parallel_for(zone, tasks, [&](std::size_t task, std::size_t /*worker*/) {
      const std::size_t begin = task * characters_per_task;
      visit(begin, std::min(begin + characters_per_task, count));
    });
  }

  World& world_;
  CharacterSystem& characters_;
};

/// A pass with a component of this type on each of its characters, which it keeps through snapshots
/// and reloads. `State` is plain data without padding, or has `saved_fields`.
template <class State>
class PassWith : public Pass {
 public:
  void rebind() override {
    for (std::size_t row = 0; row < states_.size(); ++row) {
      const CharacterSlot slot = characters_.find(states_.entities()[row]);
      bind(slot ? slot.crowd->model : nullptr, states_.components()[row]);
    }
  }
  /// Gives a character a state that has yet to be bound.
  void put(Entity entity, State state) {
    bind(characters_.find(entity).crowd->model, world_.add(entity, std::move(state)));
    characters_.refresh_passes(entity);
  }
  void save(SnapshotWriter& out) const override { out.write(states_); }
  void restore(SnapshotReader& in) override { in.read(states_); }

 protected:
  explicit PassWith(World& world) : Pass(world), states_(world.pool<State>()) {}

  /// Looks joints up again after each reload and restore, so it must keep the rest of the state.
  /// The model is null if a reload has taken it away.
  virtual void bind(const Model* model, State& state) = 0;

  Pool<State>& states_;
};

/// Visits those that are installed.
template <class Visit>
void for_each_pass(const WorldCore& core, Visit visit) {
  for (int row = 0; row < static_cast<int>(PassId::count); ++row) {
    if (System* pass = core.find(system_id(static_cast<PassId>(row))))
      visit(static_cast<Pass&>(*pass));
  }
}

inline bool any_pass_reads(const World& world, Entity entity, Name parameter) {
  bool reads = false;
  for_each_pass(WorldCore::of(world),
                [&](const Pass& pass) { reads |= pass.reads_parameter(entity, parameter); });
  return reads;
}

}  // namespace animkiln::detail
