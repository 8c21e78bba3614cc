#pragma once

#include <optional>
#include <vector>

#include "importers/motion/reference_pose.h"
#include "importers/source/humanoid.h"

namespace animkiln::importers {

using source::both_sides;
using source::Limb;
using source::Side;
using source::Trunk;

/// A humanoid rig in its reference pose. All its measures are in the body's frame: model space,
/// turned by the quarter turns that bring the body's up to +Y and its left to +X.
struct Body {
  source::Humanoid roles;
  glm::dquat frame;
  ReferencePose reference;
  double leg_length = 0;  ///< Thigh plus shin, averaged over both legs.
  bool is_skinned = false;
  /// Whether the reference pose stands on the floor. Some BVH files rest with their hips at the
  /// origin; their floor is taken to be at height 0.
  bool is_grounded = false;
  double toe_height = 0;  ///< Standing. A rig without toes uses its ankles.
  /// For each joint, its turn from the reference pose to a T-pose.
  std::vector<glm::dquat> t_pose;

  bool has_toes() const {
    return roles(Side::left, Limb::toes) >= 0 && roles(Side::right, Limb::toes) >= 0;
  }
  int toe(Side side) const { return roles(side, has_toes() ? Limb::toes : Limb::foot); }
  /// How far the ankle stands over the toe, with the sole flat.
  double heel_lift(Side side) const;
  /// The point midway between the hip joints.
  glm::dvec3 pelvis(const std::vector<glm::dvec3>& positions) const;
  glm::dvec3 reference_pelvis() const;
};

/// The reference pose is `given`, else the bind pose, else the rest pose.
Body make_body(const source::Model& model, const source::Humanoid& roles,
               const std::optional<source::Pose>& given = {});

/// The body for one clip. A rig without a skin is measured from the clip's calibration frame, if it
/// has one.
Body make_body(const source::Model& model, const source::Humanoid& roles,
               const std::optional<source::Pose>& given, const source::Clip& clip);

/// Whether a clip opens with a T- or A-pose that the next frame jumps away from, as captures do.
bool has_calibration_frame(const source::Model& model, const source::Humanoid& roles,
                           const source::Clip& clip);
/// Puts the next frame's pose in its place, so that times do not shift.
void skip_calibration_frame(source::Clip& clip);

}  // namespace animkiln::importers
