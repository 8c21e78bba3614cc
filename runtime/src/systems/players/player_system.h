#pragma once

#include <animkiln/player.h>
#include <animkiln/world.h>

#include <optional>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/system.h"
#include "runtime/src/systems/players/playhead.h"

namespace animkiln::detail {

/// What the players of property clips and of flipbooks share: starting, now or after a delay, and
/// the controls. A player whose only play is still in its delay has a playhead without an asset.
class PlayerSystem : public System {
 public:
  /// The entity lives, and the options are finite.
  void play(Entity entity, AssetId asset, const PlayOptions& options);
  virtual void stop(Entity entity);
  void seek(Entity entity, double time);
  void restart(Entity entity);
  void set_speed(Entity entity, float speed);
  std::optional<PlayerStatus> status(Entity entity) const;

  /// For saved state. `kind` and `open` are those of its assets.
  void exchange_players(Archive& archive, AssetKind kind, OpenView open);

  void update(double dt);
  void on_destroy(Entity entity) override { stop(entity); }
  void rebind() override;
  void mark_assets(AssetMarker& marker) const override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 protected:
  explicit PlayerSystem(World& world);

  /// The part of an update that is being played, in seconds.
  struct Interval {
    double length = 0;
    double age = 0;  ///< From its end to the update's.
  };

  /// Nothing if a reload has taken the asset away.
  virtual std::optional<Timeline> timeline_of(AssetId asset) const = 0;
  /// Called just before `next` takes the place of `current`, which may have no asset.
  virtual void begin_crossfade(Entity entity, const Playhead& current, const Playhead& next,
                               double fade) = 0;
  /// Advances one player, reports what it reaches, and shows it.
  virtual void advance(Entity entity, Playhead& playhead, Interval interval) = 0;
  /// `advance` for a run of players, over a whole update.
  virtual void advance_all(std::span<const Entity> entities, std::span<Playhead> playheads,
                           double dt) = 0;
  virtual void show(Entity entity, const Playhead& playhead) = 0;
  virtual float weight_of(Entity /*entity*/) const { return 1; }

  /// How long before the end of an interval a playhead was at `position` of its sweep.
  static double time_since(const Playhead& playhead, const Sweep& sweep, double position,
                           Interval interval);
  void report_finished(Entity entity, const Playhead& playhead, double age, float weight);

  World& world() const { return world_; }
  WorldCore& core() const { return core_; }

 private:
  /// A call of `play`, as plain data.
  struct Request {
    Entity entity;
    double delay = 0;
    double fade = 0;
    double time = 0;
    std::uint64_t order = 0;
    AssetId asset = AssetId::none;
    std::uint32_t session = 0;
    float speed = 1;
    LoopMode loop = LoopMode::once;
    bool has_loop = false;
    bool has_time = false;
    std::uint8_t unused = 0;
  };
  static_assert(sizeof(Request) == 56);

  Playhead* playing(Entity entity);
  void begin(Playhead& playhead, const Request& request);
  void begin_due(double dt);

  World& world_;
  WorldCore& core_;
  Pool<Playhead> playheads_;
  Vector<Request> waiting_;
  std::uint64_t requests_ = 0;
  /// In an update, the rows whose players `begin_due` has taken to its end, in rising order.
  Vector<std::uint32_t> advanced_rows_;
};

}  // namespace animkiln::detail
