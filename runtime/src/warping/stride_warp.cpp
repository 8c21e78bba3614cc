#include "runtime/src/warping/stride_warp.h"

#include <algorithm>
#include <cmath>

#include "runtime/src/math/portable.h"

namespace animkiln::detail {
namespace {

constexpr Vec3 upward{0, 1, 0};
constexpr float slowest_gait = 0.1F;
constexpr float widest_turn = radians(60);

void turn_hips(const Model& model, const PoseEditor& pose, const StrideRig& rig, float angle) {
  const Quat turn = from_axis_angle(upward, angle);
  // About the entity, as the travel is, or else planted feet would slide with the hips' sway.
  pose.move(rig.pelvis, rotate(turn, pose.position(rig.pelvis)) - pose.position(rig.pelvis));
  pose.turn(rig.pelvis, turn);
  const auto is_spine = [&](std::size_t joint) {
    const auto holds = [&](std::size_t other) { return other < model.subtree_ends()[joint]; };
    const auto carries = [&](const Chain& leg) { return leg[0] >= joint && holds(leg[0]); };
    return holds(rig.chest) && std::ranges::none_of(rig.legs, carries);
  };
  float links = 0;
  for (std::size_t joint = rig.pelvis + 1; joint <= rig.chest; ++joint)
    links += is_spine(joint) ? 1.0F : 0.0F;
  for (std::size_t joint = rig.pelvis + 1; joint <= rig.chest; ++joint) {
    if (is_spine(joint)) pose.turn(joint, from_axis_angle(upward, -angle / links));
  }
}

void scale_steps(const Model& model, const PoseEditor& pose, const StrideRig& rig,
                 const StrideFit& fit) {
  const auto stretch = [&](std::size_t joint) {
    return fit.travel * (dot(pose.position(joint), fit.travel) * (fit.scale - 1));
  };
  Vec3 shift = stretch(rig.pelvis);
  std::array<Vec3, 2> targets;
  for (std::size_t side = 0; side < targets.size(); ++side) {
    const auto [hip, knee, ankle] = rig.legs[side];
    // It is the toe that stays put as the heel rises.
    const bool has_toe = model.subtree_ends()[ankle] > ankle + 1;
    targets[side] = pose.position(ankle) + stretch(has_toe ? ankle + 1 : ankle);
    const float reach = std::max(0.99F * (distance(pose.position(hip), pose.position(knee)) +
                                          distance(pose.position(knee), pose.position(ankle))),
                                 distance(pose.position(hip), pose.position(ankle)));
    const Vec3 span = pose.position(hip) + Vec3{shift.x, 0, shift.z} - targets[side];
    const float highest =
        std::sqrt(std::max(reach * reach - span.x * span.x - span.z * span.z, 0.0F));
    shift.y = std::min(shift.y, std::max(highest - span.y, -reach / 2));
  }
  pose.move(rig.pelvis, shift);
  for (std::size_t side = 0; side < targets.size(); ++side) {
    const Chain leg = rig.legs[side];
    const Vec3 pole = pose.position(leg[1]) + (targets[side] - pose.position(leg[2])) / 2;
    pose.turn(leg[2], inverse(pose.reach(leg, targets[side], pole, 1)));
  }
}

}  // namespace

StrideFit fit_stride(Vec3 animated, Vec3 wanted, bool scales, bool turns) {
  animated.y = wanted.y = 0;
  const float weight = std::min({length(animated), length(wanted), slowest_gait}) / slowest_gait;
  if (!(weight > 0) || !is_finite(animated) || !is_finite(wanted)) return {};
  StrideFit fit;
  if (scales)
    fit.scale = lerp(1, std::clamp(length(wanted) / length(animated), 0.5F, 1.5F), weight);
  if (turns) {
    const float angle = portable::atan2(cross(animated, wanted).y, dot(animated, wanted));
    // It eases off as the velocity passes behind, where it would flip from side to side.
    fit.turn = weight *
               std::copysign(std::min({std::abs(angle), widest_turn, pi - std::abs(angle)}), angle);
  }
  fit.travel = rotate(from_axis_angle(upward, fit.turn), normalize(animated));
  return fit;
}

void warp_pose(const Model& model, const PoseEditor& pose, const StrideRig& rig,
               const StrideFit& fit) {
  if (fit.turn != 0) turn_hips(model, pose, rig, fit.turn);
  if (fit.scale != 1) scale_steps(model, pose, rig, fit);
}

}  // namespace animkiln::detail
