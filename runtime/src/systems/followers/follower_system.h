#pragma once

#include <animkiln/follower.h>
#include <animkiln/world.h>

#include <cstdint>
#include <limits>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/system.h"
#include "runtime/src/spline/flight.h"
#include "runtime/src/systems/followers/course.h"

namespace animkiln::detail {

struct Follower {
  Course course;
  double elapsed = 0;  ///< Below 0 during the delay. A loop keeps it within one period.
  double duration = 0;
  Ease ease;
  AssetId spline{};
  std::uint32_t loop = 0;
  std::uint32_t face = 0;

  /// Before the ease.
  float progress() const;
};

class FollowerSystem final : public System {
 public:
  explicit FollowerSystem(World& world) : world_(world), followers_(world.pool<Follower>()) {}

  /// The options have passed `check_follow`. The course stands in for their entities and seed.
  /// Without a delay the entity goes to the path at once, `age` before the end of the update.
  void start(Entity entity, AssetId spline, const FollowOptions& options, const Course& course,
             double age = std::numeric_limits<double>::infinity());
  /// Advances one entity's follower, if it has one, up to `age` before the end of the update.
  void advance_entity(Entity entity, double dt, double age);
  /// The seconds until the entity's follower sets out or lands, and at most `limit`.
  double time_to_begin_or_end(Entity entity, double limit) const;
  /// Another one for each call.
  std::uint64_t next_seed();
  FlightSolver& solver() { return solver_; }

  void update(double dt) override;
  void on_reload() override;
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
