#pragma once

#include <animkiln/world.h>

#include <vector>

#include "runtime/src/ecs/system.h"

namespace animkiln::detail {

class AnimationSystem;
class FollowerSystem;
class TweenSystem;

/// Advances one entity's tweens, follower and skeleton together through an update, so that each
/// finds the transform as the others have left it at that time.
class Pacer {
 public:
  Pacer(World& world, Entity entity, double dt);

  /// Advances up to `age` seconds before the end of the update.
  void advance_to(double age);
  double age() const { return age_; }

 private:
  void advance_with_root_motion(double age);
  void advance_skeleton(double seconds);
  void advance_tweens_and_follower(double seconds);

  TweenSystem& tweens_;
  FollowerSystem& followers_;
  AnimationSystem& animation_;
  Entity entity_;
  double dt_;
  double age_;
};

/// Paces the characters whose root motion shares a transform with a tween or a follower, in the
/// updates in which no sequence does.
class PacingSystem final : public System {
 public:
  explicit PacingSystem(World& world) : world_(world) {}

  /// Before the tweens: marks them, and advances those that do not home.
  void claim(double dt);
  /// After the followers and sequences: advances those that home.
  void update(double dt) override;

 private:
  struct Claim {
    Entity entity;
    bool homes = false;
  };

  World& world_;
  std::vector<Claim> claims_;
};

}  // namespace animkiln::detail
