#pragma once

#include <animkiln/world.h>

#include <cstdint>
#include <vector>

#include "runtime/src/spline/flight.h"

namespace animkiln::detail {

/// A place that a follower steers by: an entity's, or where that entity was last seen.
struct HomingTarget {
  Entity entity;
  Vec3 position;
  std::uint32_t known = 0;

  /// Unknown for an entity that does not live.
  static HomingTarget of(const World& world, Entity entity);
  void refresh(const World& world);
};

/// What one follower steers by.
struct HomingState {
  HomingTarget source;
  HomingTarget target;
  std::uint64_t seed = 0;
  Vec3 ahead{0, 0, 1};  ///< The source's +Z, which leads to the target if there is none.
  std::uint32_t started = 0;

  bool homes() const { return source.known != 0 || target.known != 0; }
  /// Pins what depends on where the follower is as it starts.
  void start(const World& world, Entity follower);
  /// Looks at the source and the target again.
  void refresh(const World& world);
  Flight flight(const Spline& spline) const;
};

/// Whether `child` is `ancestor`, or is attached to it at any depth.
bool is_attached_to(const World& world, Entity child, Entity ancestor);

/// Puts an entity at a place of its flight, which is in world space if the flight has ends.
void move_follower(World& world, Entity entity, const Flight& flight, const Transform& place,
                   bool face);

/// If the entity is no longer at `before`, it has jumped, `age` before the end of this update.
/// Nothing is emitted along the way, by it or by what its scene has attached to it.
void notify_if_teleported(World& world, Entity entity, const Transform& before, double age);

/// In world space.
std::vector<Vec3> flight_points(const World& world, Entity entity, const Flight& flight);

}  // namespace animkiln::detail
