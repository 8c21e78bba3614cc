#pragma once

#include <animkiln/world.h>

#include <cstdint>
#include <vector>

#include "runtime/src/spline/flight.h"

namespace animkiln::detail {

/// A place that a follower steers by: an entity's, or where that entity was last seen.
struct Landmark {
  Entity entity;
  Vec3 position;
  std::uint32_t known = 0;

  /// Unknown for an entity that does not live.
  static Landmark of(const World& world, Entity entity);
  void refresh(const World& world);
};

/// What one follower steers by.
struct Course {
  Landmark source;
  Landmark target;
  std::uint64_t seed = 0;
  Vec3 ahead{0, 0, 1};  ///< The source's +Z, which leads to the target if there is none.
  std::uint32_t under_way = 0;

  bool homes() const { return source.known != 0 || target.known != 0; }
  /// Pins what depends on where the follower is as it sets out.
  void set_out(const World& world, Entity follower);
  /// Looks at the source and the target again.
  void refresh(const World& world);
  Flight flight(const Spline& spline) const;
};

/// Whether `rider` is `carrier`, or is attached to it at any depth.
bool rides_on(const World& world, Entity rider, Entity carrier);

/// Puts an entity at a place of its flight, which is in world space if the flight has ends.
void move_follower(World& world, Entity entity, const Flight& flight, const Transform& place,
                   bool face);

/// If the entity is no longer at `before`, it has jumped, `age` before the end of this update.
/// Nothing is emitted along the way, by it or by what its scene has attached to it.
void note_jump(World& world, Entity entity, const Transform& before, double age);

/// In world space.
std::vector<Vec3> course_points(const World& world, Entity entity, const Flight& flight);

}  // namespace animkiln::detail
