#pragma once

#include <animkiln/animator.h>

#include <cstdint>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/pose_queue.h"
#include "runtime/src/systems/character/binder.h"
#include "runtime/src/systems/character/characters.h"
#include "runtime/src/systems/character/crowds.h"

namespace animkiln::detail {

/// Advances every character's graph and poses it, in one sweep while its records are in the cache.
class CharacterSystem final : public Characters {
 public:
  explicit CharacterSystem(World& world);

  Entity spawn(const Model& model, const Transform& transform);
  /// Makes a character of an entity that is none.
  void add(Entity entity, const Model& model);
  /// Nowhere for an entity without a model.
  CharacterSlot find(Entity entity) const {
    const CharacterSlot slot = crowds_.find(entity);
    return slot && slot.crowd->model != nullptr ? slot : CharacterSlot{};
  }

  std::span<const Entity> entities() const override { return animators_.entities(); }
  bool applies_root_motion(Entity entity) const override;
  void advance_early(Entity entity, double begin, double dt) override;
  void advance_until(Entity entity, double time) override;
  void register_morph_property(std::string_view property) override;
  void pose_if_new(Entity entity) override;

  /// Call it when a pass's `stages_of` the entity has changed.
  void refresh_passes(Entity entity) const;
  void begin_passes(double dt);
  void run_model_passes(double dt);
  void pose_now(const CharacterSlot& slot);

  World& world() const { return world_; }
  /// For a question between updates. Clear it afterwards.
  PoseQueue& idle_queue() { return workers_.front().queue; }
  const Crowds& crowds() const { return crowds_; }

  Binder& binder() { return binder_; }
  std::span<const Voice> voices() const { return voices_; }

  void update(double dt);
  void on_destroy(Entity entity) override { crowds_.remove(entity); }
  void on_reload() override;
  void mark_assets(AssetMarker& marker) const override;
  void on_release(std::span<const AssetId> ids) override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  /// A character that waits for the kernel to hand its pose to the local passes.
  struct LocalEdit {
    const CharacterSystem* system = nullptr;
    CharacterSlot slot;
    double dt = 0;
  };

  /// What one thread works with, on cache lines of its own.
  struct alignas(64) Worker {
    BlendMixer mixer;
    AdvanceScratch scratch;
    PoseQueue queue;
    std::array<LocalEdit, pose_batch_size> local_edits;  ///< In step with the queue.
    Vector<Event> events;
    Vector<Voice> voices;
    Vector<OpenWindow> windows;
  };
  struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;
  };
  /// Some rows of a crowd, and where in its worker's lists their events went.
  struct Task {
    const Crowd* crowd = nullptr;
    Range rows;
    const Worker* worker = nullptr;
    Range events;
    Range voices;
  };

  void run(Task& task, Worker& worker, double dt) const;
  void step(const CharacterSlot& slot, Worker& worker, double dt) const;
  /// Moves the entity too.
  Motion advance(const CharacterSlot& slot, Worker& worker, double begin, double dt,
                 AdvanceScratch& scratch) const;
  Motion advance_with_passes(const CharacterSlot& slot, Worker& worker, double begin, double dt,
                             AdvanceScratch& scratch) const;
  Motion advance_graph(const CharacterSlot& slot, Worker& worker, double begin, double dt,
                       AdvanceScratch& scratch) const;
  void report(const FiredEvent& fired, Entity entity, double dt, Vector<Event>& events,
              Vector<OpenWindow>& windows) const;
  void queue_with_passes(const CharacterSlot& slot, Worker& worker, double dt, bool with_lod) const;
  void move_entity(Character& character, Motion motion) const;
  void report_early_events(double dt);
  void merge_events();
  void reserve_for_workers();

  void restore_character(SnapshotReader& in, const CharacterSlot& slot,
                         std::uint64_t skeleton_hash);
  void repair_all(std::size_t since_epoch);

  World& world_;
  WorldCore& core_;
  Pool<Transform>& transforms_;
  Pool<Animator>& animators_;
  Binder binder_;
  Crowds crowds_;

  /// What `advance_early` has reached in this update.
  struct EarlyEvent {
    Entity entity;
    FiredEvent fired;
  };
  Vector<EarlyEvent> early_events_;
  AdvanceScratch early_scratch_;
  /// The seconds of this update that `advance_until` has taken a character through, and since then
  /// `advance_early`.
  Pool<double> head_starts_;

  Vector<Worker> workers_;  ///< Never empty.
  Vector<Task> tasks_;
  Vector<Voice> voices_;

  struct RestoreScratch {
    Vector<Entity> entities;
    Vector<NodeRecord> records;
    Vector<Matrix> matrices;
    Vector<float> morphs;
  } read_;
};

}  // namespace animkiln::detail
