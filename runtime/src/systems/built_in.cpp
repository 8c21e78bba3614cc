#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/hierarchy_system.h"

namespace animkiln::detail {

// The order of an update: a sword follows the hand that IK moved, and its sparks leave the sword.
void install_systems(World& world) {
  WorldCore& core = world.core();

  // Tweens.

  // Property and flipbook players.

  // Followers, then sequences.

  // Skeleton clocks, events and root motion; then poses.

  // IK.

  // Particles.

  // Last, so that a reload finds the models in place.
  core.install<HierarchySystem>(world);
}

}  // namespace animkiln::detail
