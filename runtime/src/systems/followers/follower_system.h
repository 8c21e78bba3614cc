#pragma once

#include <animkiln/follower.h>
#include <animkiln/world.h>

#include <cstdint>
#include <limits>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/spline/flight.h"
#include "runtime/src/systems/followers/homing.h"
#include "runtime/src/systems/stepping/mover.h"

namespace animkiln::detail {

struct Follower {
  HomingState homing;
  double elapsed = 0;  ///< Below 0 during the delay. A loop keeps it within one period.
  double duration = 0;
  Ease ease;
  AssetId spline{};
  std::uint32_t loop = 0;
  std::uint32_t face = 0;

  /// Before the ease.
  float progress() const;
};

class FollowerSystem final : public Mover {
 public:
  static constexpr SystemId id = SystemId::followers;

  explicit FollowerSystem(World& world);

  /// The options have passed `check_follow`. The homing stands in for their entities and seed.
  /// Without a delay the entity goes to the path at once, `age` before the end of the update.
  void start(Entity entity, AssetId spline, const FollowOptions& options, const HomingState& homing,
             double age = std::numeric_limits<double>::infinity());
  void advance_entity(Entity entity, double dt, double age) override;
  double time_to_begin_or_end(Entity entity, double limit) const override;
  /// Another one for each call.
  std::uint64_t next_seed();
  FlightSolver& solver() { return solver_; }

  void exchange(Archive& archive);
  void update(double dt);
  void rebind() override;
  void mark_assets(AssetMarker& marker) const override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  /// Whether it has finished.
  bool move(Entity entity, Follower& follower, double dt, double age);

  World& world_;
  Pool<Follower>& followers_;
  FlightSolver solver_;
  std::uint64_t seeds_given_ = 0;
};

}  // namespace animkiln::detail
