#include "runtime/src/ecs/stage.h"
#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/animation/system.h"
#include "runtime/src/systems/flipbook_system.h"
#include "runtime/src/systems/followers/follower_system.h"
#include "runtime/src/systems/hierarchy_system.h"
#include "runtime/src/systems/ik/ik_system.h"
#include "runtime/src/systems/particles/particle_system.h"
#include "runtime/src/systems/particles/trail_system.h"
#include "runtime/src/systems/property_clip_system.h"
#include "runtime/src/systems/scenes/scene_system.h"
#include "runtime/src/systems/sequences/pacer.h"
#include "runtime/src/systems/sequences/sequence_system.h"
#include "runtime/src/systems/tween_system.h"

namespace animkiln::detail {

// The order of an update: a sword follows the hand that IK moved, and its sparks leave the sword.
void install_systems(World& world) {
  WorldCore& core = WorldCore::of(world);

  // Cues, and what sequences start to play.
  core.install<SceneSystem>(world);
  core.install<Stage<SequenceSystem, &SequenceSystem::start_plays>>(world);

  // Tweens. Those that share a transform with root motion advance in step with its skeleton.
  core.install<Stage<PacingSystem, &PacingSystem::claim>>(world);
  core.install<TweenSystem>(world);

  // Property and flipbook players.
  core.install<PropertyClipSystem>(world);
  core.install<FlipbookSystem>(world);
  register_built_in_properties(world);

  // Followers and sequences. What homes goes last, to see its target where that is now.
  core.install<Stage<SequenceSystem, &SequenceSystem::perform_unguided>>(world);
  core.install<FollowerSystem>(world);
  core.install<SequenceSystem>(world);
  core.install<PacingSystem>(world);

  // Skeleton clocks, events and root motion; then poses.
  core.install<AnimationSystem>(world);

  // IK.
  core.install<IkSystem>(world);

  // An entity that a sequence destroys reports nothing past that moment.
  core.install<Stage<SequenceSystem, &SequenceSystem::drop_late_events>>(world);

  // Particles and trails.
  core.install<ParticleSystem>(world);
  core.install<TrailSystem>(world);

  // It has stayed until now for the sake of its effects.
  core.install<Stage<SequenceSystem, &SequenceSystem::destroy_entities>>(world);

  // Last, so that a reload finds the models in place.
  core.install<HierarchySystem>(world);
}

}  // namespace animkiln::detail
