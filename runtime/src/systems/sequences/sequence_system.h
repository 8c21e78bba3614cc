#pragma once

#include <animkiln/sequence.h>
#include <animkiln/world.h>

#include <map>
#include <utility>
#include <vector>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/system.h"
#include "runtime/src/systems/sequences/schedule.h"
#include "runtime/src/systems/sequences/sequence_run.h"

namespace animkiln::detail {

/// Takes five turns in an update, so that a step acts at its own moment inside it.
class SequenceSystem final : public System {
 public:
  explicit SequenceSystem(World& world) : world_(world), runs_(world.pool<SequenceRun>()) {}

  Result<> start(Entity entity, const Sequence& sequence, const SequenceOptions& options);

  void set_tracing(bool enabled) { tracing_ = enabled; }
  std::span<const StepTrace> trace() const { return trace_; }

  /// Before the players: moves the clocks, and starts each due property clip and flipbook with the
  /// delay that it needs.
  void start_plays(double dt);
  /// After them: does the other steps of the runs that do not home, since they may be homed on.
  void perform_unguided(double dt);
  /// After the followers: does those of the rest.
  void update(double dt) override;
  /// After the skeletons: takes back what an entity's clips reported past its `destroy`.
  void drop_late_events(double dt);
  /// After the particles, which need the entity to the last.
  void destroy_entities(double dt);

  void on_reload() override;
  void mark_assets(AssetMarker& marker) const override;
  void on_release(std::span<const AssetId> ids) override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  struct Doomed {
    Entity entity;
    double age = 0;
  };

  Result<> prepare(AssetId sequence, AssetId model);
  const Schedule& schedule_of(const SequenceRun& run) const;
  void start_play(Entity entity, const SequenceRun& run, const Schedule& schedule, const Mark& mark,
                  double dt);
  void perform(bool homing, double dt);
  void finish(Entity entity, const SequenceRun& run, const Schedule& schedule, double dt);

  World& world_;
  Pool<SequenceRun>& runs_;
  /// By sequence and model, since a clip's length is its model's.
  std::map<std::pair<AssetId, AssetId>, Schedule> schedules_;
  std::vector<Doomed> doomed_;
  std::vector<StepTrace> trace_;
  std::vector<StepTrace> failed_plays_;
  bool tracing_ = false;
  bool restoring_ = false;  ///< The next `on_reload` ends a restore, which changes no asset.
};

}  // namespace animkiln::detail
