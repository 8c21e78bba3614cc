#include <algorithm>

#include "runtime/src/ik/pose_edits.h"

namespace animkiln::detail {
namespace {

constexpr Vec3 up{0, 1, 0};

struct FootGoal {
  Vec3 ankle;
  Quat tilt;
  float lift = 0;
};

FootGoal foot_goal(const PoseEditor& pose, const FootPlanting& settings, const Foothold& hold) {
  const Vec3 ankle = pose.position(hold.leg[2]);
  const Quat tilt = settings.max_tilt > 0
                        ? solve_look_at({}, up, hold.normal, settings.max_tilt, settings.weight)
                        : Quat{};
  // The ankle keeps its distance from the ground, which on a slope is measured along the normal.
  const float slope_cosine = std::max(rotate(tilt, up).y, 0.5F);
  const float lift =
      std::clamp(hold.height, -settings.max_step, settings.max_step) * settings.weight +
      ankle.y * (1 / slope_cosine - 1);
  return {ankle + up * lift, tilt, lift};
}

// The knee goes on pointing the way that the clip has it.
Vec3 knee_pole(const PoseEditor& pose, Chain leg, Vec3 knee_forward) {
  const Vec3 hip = pose.position(leg[0]);
  const Vec3 knee = pose.position(leg[1]);
  const float thigh = distance(hip, knee);
  const Vec3 bend = knee - nearest_on_line(hip, pose.position(leg[2]), knee);
  const float straightness = std::max(0.02F * thigh - length(bend), 0.0F);
  return hip + normalize(bend + normalize(knee_forward) * straightness) * thigh;
}

}  // namespace

float pelvis_drop(const PoseEditor& pose, const FootPlanting& settings,
                  std::span<const Foothold> footholds) {
  float drop = 0;
  for (const Foothold& hold : footholds)
    drop = std::min(drop, foot_goal(pose, settings, hold).lift);
  return drop;
}

void plant(const PoseEditor& pose, const FootPlanting& settings, std::size_t pelvis,
           std::span<const Foothold> footholds, std::optional<float> given_drop) {
  std::array<FootGoal, max_planted_legs> goals;
  float drop = 0;
  for (std::size_t i = 0; i < footholds.size(); ++i) {
    goals[i] = foot_goal(pose, settings, footholds[i]);
    drop = std::min(drop, goals[i].lift);
  }
  drop = given_drop.value_or(drop);
  if (drop != 0) pose.move(pelvis, up * drop);

  for (std::size_t i = 0; i < footholds.size(); ++i) {
    const Chain leg = footholds[i].leg;
    Quat swing;
    if (goals[i].lift != drop) {
      swing = pose.reach(leg, goals[i].ankle, knee_pole(pose, leg, settings.knee_forward), 1);
    }
    pose.turn(leg[2], goals[i].tilt * inverse(swing));
  }
}

}  // namespace animkiln::detail
