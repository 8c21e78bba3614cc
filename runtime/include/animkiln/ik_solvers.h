#pragma once

#include <animkiln/math.h>
#include <animkiln/model.h>

#include <cstddef>
#include <span>

// The bare IK solvers. Their points and rotations share one space, usually model space. A weight
// runs from 0, no change, to 1. Input that is not finite gives no rotation.
namespace animkiln {

/// Turn all below the middle joint about it by `lower`, and then all below the root by `upper`.
struct TwoBoneRotations {
  Quat upper{};
  Quat lower{};
};

/// Brings `end` to `target`, with `middle` bent toward the point `pole`. Out of reach, the chain
/// points straight at the target. With the pole on the line to the target, the bend stays as it is.
ANIMKILN_API TwoBoneRotations solve_two_bone(Vec3 root, Vec3 middle, Vec3 end, Vec3 target,
                                             Vec3 pole, float weight = 1);

/// The shortest arc that turns `forward` toward `target`, as seen from `position`, by `limit`
/// radians at most. A limit of 0 means none.
ANIMKILN_API Quat solve_look_at(Vec3 position, Vec3 forward, Vec3 target, float limit = 0,
                                float weight = 1);

/// Turns a joint and all below it about the joint, in a pose of model-space matrices. Returns
/// false, and writes nothing, if the joint is out of range, the pose is too short or the rotation
/// is not finite.
ANIMKILN_API bool turn_joint(const Model& model, std::span<Matrix> pose, std::size_t joint,
                             Quat rotation);
/// Moves a joint and all below it, likewise.
ANIMKILN_API bool move_joint(const Model& model, std::span<Matrix> pose, std::size_t joint,
                             Vec3 offset);

}  // namespace animkiln
