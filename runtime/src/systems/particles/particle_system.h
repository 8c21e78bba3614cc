#pragma once

#include <animkiln/particles.h>

#include <memory>
#include <vector>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/system.h"
#include "runtime/src/particles/emitter.h"
#include "runtime/src/particles/instances.h"
#include "runtime/src/systems/particles/effect_library.h"
#include "runtime/src/systems/particles/event_index.h"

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
};

struct WorldEmitter : Emitter {
  Mount mount;
  WorldEmitter* next = nullptr;  ///< Of the same entity, as is `previous`.
  WorldEmitter* previous = nullptr;
  std::optional<std::uint16_t> joint;

  ParticleCounts counts() const;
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
  std::vector<ParticleBatch> batches;
  std::vector<std::size_t> offsets;
  std::vector<ParticleRun> runs;
  std::vector<std::size_t> task_starts;
  std::vector<ParticleInstance> unsorted;
  DepthSorter sorter;
};

class ParticleSystem final : public System {
 public:
  explicit ParticleSystem(World& world);

  void update(double dt) override;
  void on_destroy(Entity entity) override;
  void on_reload() override;
  void mark_assets(AssetMarker& marker) const override;
  void on_release(std::span<const AssetId> ids) override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

  /// A new emitter, in `running` mode.
  Result<WorldEmitter*> add(const ParticleEffect& asset, const EmitterRequest& request);

  /// Stops the entity's emitter `delay` into this update, which is when the entity got to where it
  /// is now.
  void stop_on_arrival(Entity entity, double delay) const;

  /// The entity has jumped to where it is now, `age` before the end of this update or else before
  /// its start. Its emitters go on from there.
  void set_out(Entity entity, double age) const;

  /// The first of an entity's emitters and bursts, or null.
  WorldEmitter* first_of(Entity entity) const;
  WorldEmitter* primary_of(Entity entity) const;
  std::span<const std::unique_ptr<WorldEmitter>> emitters() const { return emitters_; }
  const EffectLibrary& library() const { return library_; }
  /// Of the finished emitters of the whole world.
  ParticleCounts retired() const;

  FillScratch fill_scratch;

 private:
  WorldEmitter& acquire(AssetId effect);
  WorldEmitter& create(AssetId effect, const EmitterRequest& request);
  void release(std::unique_ptr<WorldEmitter>& emitter);
  void retire(std::unique_ptr<WorldEmitter>& emitter);
  void count_finished(const Mount& mount, const ParticleCounts& counts);
  void link(WorldEmitter& emitter);
  void unlink(const WorldEmitter& emitter);
  void find_joint(WorldEmitter& emitter) const;
  template <class Visit>
  void with_tally(Entity entity, bool cosmetic, Visit visit);

  Transform pose_of(const WorldEmitter& emitter) const;
  void fire_on_events(double dt);
  void fire_shots(WorldEmitter& waiting, double dt);
  bool advance(std::size_t begin, std::size_t end, double dt) const;
  void remove_finished();

  World& world_;
  Pool<EmitterList>& lists_;
  Pool<Tally<false>>& tallies_;
  EffectLibrary library_;
  EventIndex events_;
  std::vector<std::unique_ptr<WorldEmitter>> emitters_;  ///< Oldest first.
  /// By asset id: emitters whose memory fits the effect, to use again.
  std::vector<std::vector<std::unique_ptr<WorldEmitter>>> spares_;
  /// Their counts cover the whole world, and `started` the bursts that have no entity.
  Tally<false> total_;
  Tally<true> cosmetic_total_;
  bool has_event_effects_ = false;
};

}  // namespace animkiln::detail
