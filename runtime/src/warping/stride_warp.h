#pragma once

#include "runtime/src/ik/pose_edits.h"

namespace animkiln::detail {

/// How a gait is bent toward a velocity.
struct StrideFit {
  float scale = 1;
  float turn = 0;  ///< About +Y.
  Vec3 travel;     ///< Its direction after the turn, in model space.
};

/// Both velocities are in model space.
StrideFit fit_stride(Vec3 animated, Vec3 wanted, bool scales, bool turns);

struct StrideRig {
  std::array<Chain, 2> legs{};
  std::uint16_t pelvis = 0;
  std::uint16_t chest = 0;  ///< The pelvis, if the hips do not turn.
};

void warp_pose(const Model& model, const PoseEditor& pose, const StrideRig& rig,
               const StrideFit& fit);

}  // namespace animkiln::detail
