#pragma once

#include "runtime/src/ecs/system.h"

namespace animkiln::detail {

/// Marks an entity, within one update, that an `EntityStepper` advances: its sequence has steps
/// that start or end in that update, or root motion shares its transform with a tween or a
/// follower. A `Mover` skips it in its own phase.
struct Stepped {};

/// A system that drives transforms, and can advance one entity apart from the rest. The stepper
/// knows tweens and followers only as this, so that a game links no more of them than it uses.
class Mover : public System {
 public:
  /// Advances by `dt` seconds, up to `age` seconds before the end of the update.
  virtual void advance_entity(Entity entity, double dt, double age) = 0;
  /// The seconds until something that drives the entity begins or ends, and at most `limit`.
  virtual double time_to_begin_or_end(Entity entity, double limit) const = 0;
  /// Whether it is turning or scaling the entity in a way that root motion must follow.
  virtual bool rotates_or_scales(Entity /*entity*/) const { return false; }
};

}  // namespace animkiln::detail
