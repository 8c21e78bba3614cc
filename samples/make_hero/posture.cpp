#include "posture.h"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string>

namespace hero {
namespace {

using namespace animkiln;

constexpr Vec3 heel{0, 0, -0.055F};

Quat about_x(float angle) { return from_axis_angle({1, 0, 0}, radians(angle)); }
Quat about_y(float angle) { return from_axis_angle({0, 1, 0}, radians(angle)); }
Quat about_z(float angle) { return from_axis_angle({0, 0, 1}, radians(angle)); }
Quat turn(Vec3 angles) { return about_y(angles.y) * about_x(angles.x) * about_z(angles.z); }

/// A joint relative to the root.
Transform placed(const Pose& pose, int joint) {
  if (joint == root) return {};
  const Transform parent = placed(pose, joints[joint].parent);
  const Transform& local = pose.local[joint];
  return {parent.position + rotate(parent.rotation, local.position),
          parent.rotation * local.rotation};
}

void orient(Pose& pose, Joint joint, Quat rotation) {
  pose.local[joint].rotation = inverse(placed(pose, joints[joint].parent).rotation) * rotation;
}

void solve_trunk(Pose& pose, const Posture& posture) {
  const Quat pelvis = turn(posture.pelvis), torso = turn(posture.torso), gaze = turn(posture.gaze);
  pose.local[root].position = posture.travel;
  pose.local[hips].position += posture.shift;
  orient(pose, hips, pelvis);
  orient(pose, spine, slerp(pelvis, torso, 0.55F));
  orient(pose, chest, torso);
  orient(pose, neck, slerp(torso, gaze, 0.5F));
  orient(pose, head, gaze);
  pose.local[plume].rotation = about_x(posture.plume);
}

void solve_arm(Pose& pose, const Side& side, const Arm& arm) {
  // The collar bone takes a share of a raised arm.
  const float raised = std::max(arm.out, 0.0F) + std::max(arm.swing - 60, 0.0F);
  const Quat shrug = about_z(side.sign * raised * 0.12F);
  pose.local[side.shoulder].rotation = shrug;
  pose.local[side.upper_arm].rotation = inverse(shrug) * about_z(side.sign * arm.out) *
                                        about_x(-arm.swing) * about_y(side.sign * arm.twist);
  pose.local[side.forearm].rotation = about_x(-arm.elbow);
  pose.local[side.hand].rotation = about_x(arm.wrist);
}

void solve_leg(Pose& pose, const Side& side, const Foot& foot) {
  const float bone = length(rest_offset(side.shin));  // The thigh and the shin are equally long.
  const Vec3 to_ankle = ankle_of(side, foot) - placed(pose, side.thigh).position;
  const float stretch = length(to_ankle) / (2 * bone);
  if (foot.lift == 0 && stretch > 1) {
    throw std::runtime_error(std::string(joints[side.foot].name) + " cannot reach the ground");
  }
  const Vec3 up = -normalize(to_ankle);
  const Vec3 hinge = rotate(about_y(foot.yaw), {1, 0, 0});
  const float bend = degrees(std::acos(std::min(stretch, 0.9999F)));
  orient(pose, side.thigh, look_rotation(cross(hinge, up), up) * about_x(-bend));
  pose.local[side.shin].rotation = about_x(2 * bend);
  orient(pose, side.foot, about_y(foot.yaw) * about_x(foot.pitch));
  // The toes lie flat while they bear weight, and straighten as they leave the ground.
  const float pressed = curve(foot.lift, {{0, 1}, {0.1F, 0}});
  pose.local[side.toe].rotation = about_x(-std::max(foot.pitch, 0.0F) * pressed);
}

float slope(std::span<const Key> keys, std::size_t at) {
  if (at == 0 || at + 1 == keys.size()) return 0;
  const auto rise = [&](std::size_t from) {
    return (keys[from + 1].value - keys[from].value) / (keys[from + 1].time - keys[from].time);
  };
  const float before = rise(at - 1), after = rise(at);
  return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

}  // namespace

Vec3 ankle_of(const Side& side, const Foot& foot) {
  const Vec3 ankle{0, joints[side.foot].position.y, 0};
  const Vec3 pivot = foot.pitch > 0 ? ankle + rest_offset(side.toe) : heel;
  const Vec3 rolled = pivot + rotate(about_x(foot.pitch), ankle - pivot);
  return foot.spot + rotate(about_y(foot.yaw), rolled) + Vec3{0, foot.lift, 0};
}

Pose solve(const Posture& posture) {
  Pose pose{.blink = posture.blink, .mouth = posture.mouth};
  for (int joint = 0; joint < joint_count; ++joint) pose.local[joint].position = rest_offset(joint);
  solve_trunk(pose, posture);
  for (const int side : {left, right}) {
    solve_arm(pose, sides[side], posture.arms[side]);
    solve_leg(pose, sides[side], posture.feet[side]);
  }
  pose.local[root].rotation = about_y(posture.heading);
  return pose;
}

float curve(float time, std::initializer_list<Key> list) {
  const std::span keys(list);
  if (time <= keys.front().time) return keys.front().value;
  if (time >= keys.back().time) return keys.back().value;
  std::size_t next = 1;
  while (keys[next].time < time) ++next;
  const Key from = keys[next - 1], to = keys[next];
  const float span = to.time - from.time, t = (time - from.time) / span;
  const float bulge = slope(keys, next - 1) * (1 - t) - slope(keys, next) * t;
  return lerp(from.value, to.value, t * t * (3 - 2 * t)) + bulge * span * t * (1 - t);
}

float cycle(float phase, float peak) { return std::cos(2 * pi * (phase - peak)); }

}  // namespace hero
