#pragma once

#include <animkiln/world.h>

#include "runtime/src/ecs/system.h"

#include <array>

namespace animkiln::detail {

class Characters;
class Mover;

/// Advances one entity's tweens, follower and skeleton together through an update, so that each
/// finds the transform as the others have left it at that time.
class EntityStepper {
 public:
  EntityStepper(World& world, Entity entity, double dt);

  /// Advances up to `age` seconds before the end of the update.
  void advance_to(double age);
  double age() const { return age_; }

 private:
  void advance_with_root_motion(double age);
  bool rotates_or_scales() const;
  void advance_skeleton(double seconds);
  void advance_tweens_and_follower(double seconds);

  std::array<Mover*, 2> movers_;  ///< Tweens, then followers. Each may be null, as may the next.
  Characters* characters_;
  Entity entity_;
  double dt_;
  double age_;
};

/// Steps the characters whose root motion shares a transform with a tween or a follower, in the
/// updates in which no sequence does.
class SteppingSystem final : public System {
 public:
  static constexpr SystemId id = SystemId::stepping;

  explicit SteppingSystem(World& world);

  /// Before the tweens: marks them, and advances those that do not home.
  void select(double dt);
  /// After the followers and sequences: advances those that home.
  void update(double dt);

 private:
  struct SteppedEntity {
    Entity entity;
    bool homes = false;
  };

  World& world_;
  Vector<SteppedEntity> stepped_;
};

}  // namespace animkiln::detail
