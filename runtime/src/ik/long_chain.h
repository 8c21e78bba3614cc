#pragma once

#include "runtime/src/ik/pose_edits.h"

// Goals that turn any number of joints.
namespace animkiln::detail {

/// Each is the parent of the next.
struct JointPath {
  std::array<std::uint16_t, max_chain_bones + 1> joints;
  std::size_t size = 0;

  /// `first` is `last`, or at most `max_chain_bones` above it.
  JointPath(const Model& model, std::size_t first, std::size_t last);
};

struct ChainGoal {
  Vec3 target;
  Vec3 pole;
  float cone = 0;
  float weight = 1;
  std::span<const JointLimit> limits;
  std::span<const std::uint16_t> limited_joints;  ///< In step with the limits.
};

/// Damped least squares from the animated pose, whose twist it keeps.
void reach_with_chain(const Model& model, std::span<Matrix> pose, const JointPath& path,
                      const ChainGoal& goal);

/// Aims the last joint's `forward`.
void look_upright(const Model& model, std::span<Matrix> pose, const JointPath& path, Vec3 forward,
                  Vec3 target, float limit, float weight);

}  // namespace animkiln::detail
