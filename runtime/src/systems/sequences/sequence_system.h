#pragma once

#include <animkiln/sequence.h>
#include <animkiln/world.h>

#include <utility>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/system.h"
#include "runtime/src/systems/sequences/schedule.h"
#include "runtime/src/systems/sequences/sequence_run.h"

namespace animkiln::detail {

/// Runs in three phases of an update, so that a step acts at its own time inside it.
class SequenceSystem final : public System {
 public:
  static constexpr SystemId id = SystemId::sequences;

  explicit SequenceSystem(World& world);

  Result<> start(Entity entity, const Sequence& sequence, const SequenceOptions& options);

  void set_tracing(bool enabled) { tracing_ = enabled; }
  std::span<const StepTrace> trace() const { return trace_; }

  /// Before the players: moves the clocks, and starts each due property clip and flipbook with the
  /// delay that it needs.
  void start_plays(double dt);
  /// After them: does the other steps of the runs that do not home, since they may be homed on.
  void perform_unguided(double dt);
  /// After the followers: does those of the rest.
  void update(double dt);

  void exchange(Archive& archive);
  void on_reload() override { schedules_.clear(); }
  void rebind() override;
  void mark_assets(AssetMarker& marker) const override;
  void on_release(std::span<const AssetId> ids) override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  Result<> prepare(AssetId sequence, AssetId model);
  const Schedule& schedule_of(const SequenceRun& run) const;
  void start_play(Entity entity, const SequenceRun& run, const Schedule& schedule, const Mark& mark,
                  double dt);
  void perform(bool homing, double dt);
  void finish(Entity entity, const SequenceRun& run, const Schedule& schedule, double dt);

  World& world_;
  Pool<SequenceRun>& runs_;
  /// By sequence and model, since a clip's length is its model's.
  Map<std::pair<AssetId, AssetId>, Schedule> schedules_;

  Vector<StepTrace> trace_;
  Vector<StepTrace> failed_plays_;
  bool tracing_ = false;
};

}  // namespace animkiln::detail
