#pragma once

#include <animkiln/math.h>
#include <animkiln/world.h>

#include <cstddef>
#include <span>

// Handing a character to the game's physics, and taking it back.
namespace animkiln {

/// A joint in the world.
struct JointMotion {
  Transform transform{};
  Vec3 velocity{};          ///< In m/s.
  Vec3 angular_velocity{};  ///< An axis, whose length is in radians a second.
};

/// Writes one for each joint: the latest pose, with the velocities of the clips and their root
/// motion. Fails if the entity has no model, or `out` is too short.
ANIMKILN_API Result<> joint_motions(World& world, Entity entity, std::span<JointMotion> out);

/// Where the physics has put a joint, in the world.
struct RagdollJoint {
  std::size_t joint = 0;
  Vec3 position{};  ///< Used for the hips alone, which are the first of them in the model.
  Quat rotation{};
};

/// Lays these over the pose by a `weight` from 0 to 1, until it is called again; none end the
/// ragdoll. Other joints keep their local pose. Fails, and changes nothing, if the entity has no
/// model, a joint is out of range or comes twice, or a number is not finite.
ANIMKILN_API Result<> set_ragdoll(World& world, Entity entity, std::span<const RagdollJoint> joints,
                                  float weight = 1);

/// Whether a ragdoll lies on its back. `forward` is the way that the model faces at rest.
ANIMKILN_API bool is_face_up(const World& world, Entity entity, Vec3 forward = {0, 0, 1});

/// Ends a ragdoll. First play the clip to get up with, without a fade. The entity moves under the
/// hips and turns to line that clip up with the body, and an inertial transition of `seconds` leads
/// into it. Fails if the entity is no ragdoll, or `seconds` is not above 0.
ANIMKILN_API Result<> get_up(World& world, Entity entity, double seconds = 0.4);

}  // namespace animkiln
