#pragma once

#include <animkiln/math.h>
#include <animkiln/model.h>
#include <animkiln/world.h>

#include <span>

// How the systems that run after posing reach a character's pose.
namespace animkiln::detail {

class AnimationSystem;

struct EditablePose {
  const Model* model = nullptr;  ///< Null, with empty spans, if the entity has no model.
  std::span<Matrix> matrices;    ///< In model space. Snapshots keep what is written here.
  std::span<float> morphs;
  /// It was made anew in this update. Edit no other, or the edit is applied twice. A character is
  /// posed even when it is stopped or plays nothing, unless its pose interval skips the update.
  bool fresh = false;
};

/// Stays at one address for as long as the world lives.
AnimationSystem& animation_system(const World& world);

/// Any thread may call this, and edit the poses of different entities at once.
EditablePose editable_pose(const AnimationSystem& system, Entity entity);

/// Gives the entity and those that it rides on their first pose, if they have had none. Whatever
/// starts on a joint calls this, so that it does not set out from the rest pose.
void pose_carriers(World& world, Entity entity);

}  // namespace animkiln::detail
