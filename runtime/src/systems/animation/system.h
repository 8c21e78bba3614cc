#pragma once

#include <animkiln/animator.h>

#include <cstdint>
#include <vector>

#include "runtime/src/ecs/system.h"
#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/flatten.h"
#include "runtime/src/systems/animation/binder.h"
#include "runtime/src/systems/animation/crowds.h"

namespace animkiln::detail {

/// Advances every character's graph and poses it, in one pass while its cells are in the cache.
class AnimationSystem final : public System {
 public:
  explicit AnimationSystem(World& world);

  Entity spawn(const Model& model, const Transform& transform);
  /// Nowhere for an entity without a model.
  Seat find(Entity entity) const {
    const Seat seat = crowds_.find(entity);
    return seat && seat.crowd->model != nullptr ? seat : Seat{};
  }

  /// Poses a character that has yet to have its first update, and says whether it did.
  bool pose_if_new(Entity entity);

  /// The characters, in no order.
  std::span<const Entity> entities() const { return animators_.entities(); }
  /// Whether the entity is a character that root motion may move.
  bool applies_root_motion(Entity entity) const;
  /// Advances a character, if the entity is one, ahead of this system's turn: by `dt` seconds from
  /// `begin` into the update. The turn then only poses it. One character's calls come together.
  void advance_early(Entity entity, double begin, double dt);

  Binder& binder() { return binder_; }
  std::span<const Voice> voices() const { return voices_; }
  std::vector<Matrix>& skinning_scratch() { return skinning_; }

  void update(double dt) override;
  void on_destroy(Entity entity) override { crowds_.remove(entity); }
  void on_reload() override;
  void mark_assets(AssetMarker& marker) const override;
  void on_release(std::span<const AssetId> ids) override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  /// What one thread works with, on cache lines of its own.
  struct alignas(64) Worker {
    BlendMixer mixer;
    AdvanceScratch scratch;
    PoseQueue queue;
    std::vector<Event> events;
    std::vector<Voice> voices;
  };
  struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;
  };
  /// Some rows of a crowd, and where in its worker's lists their reports went.
  struct Chunk {
    const Crowd* crowd = nullptr;
    Range rows;
    const Worker* worker = nullptr;
    Range events;
    Range voices;
  };

  void run(Chunk& chunk, Worker& worker, double dt) const;
  void step(const Seat& seat, Worker& worker, double dt) const;
  void move_entity(Character& character, Motion motion) const;
  void report_early_events(double dt);
  void merge_reports();
  void level_workers();

  void restore_character(SnapshotReader& in, const Seat& seat, std::uint64_t skeleton_hash);
  void repair_all(std::size_t since_epoch);

  World& world_;
  Pool<Transform>& transforms_;
  Pool<Animator>& animators_;
  Binder binder_;
  Crowds crowds_;
  std::uint64_t updates_ = 0;
  bool just_restored_ = false;

  /// What `advance_early` has reached in this update.
  struct EarlyReport {
    Entity entity;
    Report report;
  };
  std::vector<EarlyReport> early_reports_;
  AdvanceScratch early_scratch_;

  std::vector<Worker> workers_;
  std::vector<Chunk> chunks_;
  std::vector<Voice> voices_;
  std::vector<Matrix> skinning_;

  struct RestoreScratch {
    std::vector<Entity> entities;
    std::vector<Cell> cells;
    std::vector<Matrix> matrices;
    std::vector<float> morphs;
  } read_;
};

}  // namespace animkiln::detail
