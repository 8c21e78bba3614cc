#pragma once

#include <animkiln/particles.h>

#include <memory>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/system.h"
#include "runtime/src/particles/emitter.h"
#include "runtime/src/particles/instances.h"
#include "runtime/src/systems/particles/effect_library.h"
#include "runtime/src/systems/particles/event_index.h"
#include "runtime/src/systems/particles/window_index.h"

namespace animkiln::detail {

/// How an emitter sits in a world. Plain data, for snapshots.
struct Mount {
  Entity entity;  ///< None, if it never had one or has outlived it.
  Name joint;
  AssetId effect = AssetId::none;
  bool primary = false;  ///< It is the entity's emitter, and not a burst or one that was replaced.
  bool destroy_entity = false;
  bool cosmetic = false;
  bool left_behind = false;  ///< Its entity was destroyed, at `last_pose`, since the last update.
  Transform last_pose;
  /// It runs for the entity's waiting emitter, for as long as a window stays open.
  bool in_window = false;
  std::array<std::uint8_t, 7> reserved{};
};

struct WorldEmitter : Emitter {
  Mount mount;
  WorldEmitter* next = nullptr;  ///< Of the same entity, as is `previous`.
  WorldEmitter* previous = nullptr;
  std::optional<std::uint16_t> joint;

  ParticleCounts counts() const;
  /// One that runs in a window stays until that closes, so that the effect does not start again.
  bool finished() const { return !mount.in_window && Emitter::finished(); }
};

/// What is left of finished emitters. A restore rolls back one tally and leaves the cosmetic one.
template <bool Cosmetic>
struct Tally {
  ParticleCounts counts;
  std::uint64_t started = 0;  ///< Emitters and bursts, but not events' shots: it seeds each.
};

struct EmitterList {
  WorldEmitter* first = nullptr;
};

inline void add_counts(ParticleCounts& total, const ParticleCounts& more) {
  total = {total.alive + more.alive, total.spawned + more.spawned, total.dropped + more.dropped};
}

struct EmitterRequest {
  Entity entity;
  Name joint;
  Transform place;  ///< Counts if there is no entity.
  double delay = 0;
  std::optional<std::uint64_t> seed;
};

/// The memory that `fill_particles` keeps between calls.
struct FillScratch {
  Vector<ParticleBatch> batches;
  Vector<std::size_t> offsets;
  Vector<ParticleRun> runs;
  Vector<std::size_t> task_starts;
  Vector<ParticleInstance> unsorted;
  DepthSorter sorter;
};

class ParticleSystem final : public System {
 public:
  static constexpr SystemId id = SystemId::particles;

  explicit ParticleSystem(World& world);

  void exchange(Archive& archive);
  void update(double dt);
  void on_destroy(Entity entity) override;
  void on_teleport(Entity entity, double age, bool moved) override;
  void on_expire(Entity entity, double delay) override;
  void on_reload() override { replaced_ = library_.reload(); }
  void rebind() override;
  void mark_assets(AssetMarker& marker) const override;
  void on_release(std::span<const AssetId> ids) override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

  /// A new emitter, in `running` mode.
  Result<WorldEmitter*> add(const ParticleEffect& asset, const EmitterRequest& request);

  /// Takes away an entity's emitters and bursts, with their particles.
  void erase(Entity entity);
  void clear() { emitters_.clear(); }

  /// The first of an entity's emitters and bursts, or null.
  WorldEmitter* first_of(Entity entity) const;
  WorldEmitter* primary_of(Entity entity) const;
  std::span<const Owned<WorldEmitter>> emitters() const { return emitters_; }
  const EffectLibrary& library() const { return library_; }
  /// Of the finished emitters of the whole world.
  ParticleCounts retired() const;

  FillScratch fill_scratch;

 private:
  WorldEmitter& acquire(AssetId effect);
  WorldEmitter& create(AssetId effect, const EmitterRequest& request);
  void release(Owned<WorldEmitter>& emitter);
  void retire(Owned<WorldEmitter>& emitter);
  void count_finished(const Mount& mount, const ParticleCounts& counts);
  void link(WorldEmitter& emitter);
  void unlink(const WorldEmitter& emitter);
  void find_joint(WorldEmitter& emitter) const;
  template <class Visit>
  void with_tally(Entity entity, bool cosmetic, Visit visit);

  Transform pose_of(const WorldEmitter& emitter) const;
  void fire_on_events(double dt);
  void fire_shots(WorldEmitter& waiting, double dt);
  void follow_window(WorldEmitter& waiting, double dt);
  WorldEmitter& create_shot(WorldEmitter& waiting, std::uint64_t firing, double delay);
  void note_needs(const Effect& effect);
  bool advance(std::size_t begin, std::size_t end, double dt) const;
  void remove_finished();

  World& world_;
  Pool<EmitterList>& lists_;
  Pool<Tally<false>>& tallies_;
  EffectLibrary library_;
  Vector<Owned<Effect>> replaced_;  ///< By a reload, until its emitters have moved to the new ones.
  EventIndex events_;
  WindowIndex windows_;
  Vector<Owned<WorldEmitter>> emitters_;  ///< Oldest first.
  /// By asset id: emitters whose memory fits the effect, to use again.
  Vector<Vector<Owned<WorldEmitter>>> spares_;
  /// Their counts cover the whole world, and `started` the bursts that have no entity.
  Tally<false> total_;
  Tally<true> cosmetic_total_;
  bool has_event_effects_ = false;
};

/// The burst that the entity has just fired leaves from where the entity is, which it reached `age`
/// seconds before the end of this update.
void date_latest_burst(World& world, Entity entity, double age);

}  // namespace animkiln::detail
