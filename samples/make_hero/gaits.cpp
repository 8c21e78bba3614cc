// A gait is built from the ground up: each foot stays on its spot while it bears weight, rolling
// from heel to ball, and the body rides over the feet.
#include <cmath>

#include "motions.h"

namespace hero {
namespace {

using namespace animkiln;

struct Gait {
  float duration = 1;  ///< Of two steps.
  Vec3 velocity;
  float stance = 0.6F;   ///< The share of the cycle that a foot is planted.
  float lead = 0.38F;    ///< The share of the stance before the body passes over the foot.
  float track = 0.085F;  ///< From the middle to each foot.
  float heading = 0;     ///< Of the hips and the feet. The chest keeps facing forward.
  float landing = -18;   ///< The foot's pitch as it lands,
  float leaving = 58;    ///< and as it leaves.
  float lift = 0.045F;   ///< Of the swinging foot.
  Vec3 shift;            ///< Of the hips, on average.
  float bob = 0.016F;    ///< Up and down, with each step.
  float lowest = 0.04F;  ///< The phase at which the hips are lowest.
  float sway = 0.02F;    ///< Toward the foot that bears the weight.
  float lean = 3;        ///< Of the chest.
  float twist = 7;       ///< Of the hips. The shoulders turn the other way.
  float arm_swing = 20;
  std::array<Arm, 2> arms = at_ease;
};

Foot step(const Gait& gait, const Side& side, float phase) {
  const Vec3 stride = gait.velocity * gait.duration;
  const Vec3 beside =
      rotate(from_axis_angle({0, 1, 0}, radians(gait.heading)), {side.sign * gait.track, 0, 0});
  Foot foot{.spot = beside + stride * (gait.lead * gait.stance - phase),
            .yaw = gait.heading + side.sign * 5};
  const float planted = phase / gait.stance;
  const float swung = (phase - gait.stance) / (1 - gait.stance);
  const auto in_swing = [&](float share) { return lerp(gait.stance, 1, share); };
  foot.pitch = curve(phase, {{0, gait.landing},
                             {0.2F * gait.stance, 0},
                             {0.5F * gait.stance, 0},
                             {0.8F * gait.stance, 0.26F * gait.leaving},
                             {gait.stance, gait.leaving},
                             {in_swing(0.15F), 1.15F * gait.leaving},
                             {in_swing(0.6F), 0.2F * gait.leaving},
                             {1, gait.landing}});
  if (planted <= 1) return foot;
  // The longer a foot is in the air, the sooner it must get going if it is to stay within reach.
  const float eager = curve(gait.stance, {{0.3F, 0.1F}, {0.6F, 0.03F}});
  foot.spot +=
      stride *
      curve(swung, {{0, 0}, {0.14F, eager + 0.02F}, {0.5F, 0.51F}, {0.86F, 0.99F - eager}, {1, 1}});
  foot.lift = gait.lift * curve(swung, {{0, 0}, {0.12F, 0.33F}, {0.38F, 1}, {0.8F, 0.45F}, {1, 0}});
  return foot;
}

Posture stride(const Gait& gait, float time) {
  const float phase = time / gait.duration;
  const float on_left = cycle(phase, gait.stance / 2);
  // 1 when the left foot is ahead of the right one.
  const float left_ahead =
      cycle(phase, (gait.stance - 0.6F) / 3) * (gait.velocity.z < 0 ? -1.0F : 1.0F);
  const float dip = cycle(2 * phase, 2 * gait.lowest);
  const float late_dip = cycle(2 * phase, 2 * gait.lowest + 0.18F);

  Posture posture{.travel = gait.velocity * time, .arms = gait.arms};
  posture.shift = gait.shift + Vec3{gait.sway * on_left, -gait.bob * dip, 0};
  posture.pelvis = {gait.lean * 0.6F, gait.heading * 0.85F - gait.twist * left_ahead,
                    3 * cycle(phase, 0.15F)};
  posture.torso = {gait.lean + 60 * gait.bob * late_dip,
                   gait.heading * 0.15F + gait.twist * 0.8F * left_ahead, -1.2F * on_left};
  posture.gaze = {gait.lean * 0.2F + 30 * gait.bob * late_dip, gait.twist * 0.15F * left_ahead, 0};
  posture.plume = 2.5F * length(gait.velocity) - 300 * gait.bob * late_dip;
  for (const int side : {left, right}) {
    const float own_phase = phase + 0.5F * static_cast<float>(side);
    posture.feet[side] = step(gait, sides[side], own_phase - std::floor(own_phase));
    // An arm goes with the opposite leg, and the sword's weight calms the right one.
    const float swing = gait.arm_swing * left_ahead * (side == left ? -1 : 0.6F);
    Arm& arm = posture.arms[side];
    arm.swing += swing;
    arm.elbow += 0.4F * swing + 0.15F * gait.arm_swing + 80 * gait.bob * late_dip;
    if (side == right) arm.wrist += 0.6F * swing;
  }
  return posture;
}

constexpr Gait walk{
    .velocity = {0, 0, 1.3F}, .shift = {0, -0.027F, 0}, .bob = 0.018F, .lowest = 0.02F};

constexpr Gait run{.duration = 0.7F,
                   .velocity = {0, 0, 3.6F},
                   .stance = 0.31F,
                   .lead = 0.36F,
                   .track = 0.065F,
                   .landing = -8,
                   .leaving = 64,
                   .lift = 0.25F,
                   .shift = {0, -0.062F, 0.01F},
                   .bob = 0.033F,
                   .lowest = 0.14F,
                   .sway = 0.01F,
                   .lean = 12,
                   .twist = 10,
                   .arm_swing = 38,
                   .arms = {{{.swing = -8, .out = 12, .twist = -16, .elbow = 80},
                             {.swing = -12, .out = 17, .twist = 8, .elbow = 62, .wrist = 38}}}};

constexpr Gait crouch_walk{.duration = 1.2F,
                           .velocity = {0, 0, 0.75F},
                           .stance = 0.66F,
                           .lead = 0.45F,
                           .track = 0.13F,
                           .landing = -12,
                           .leaving = 42,
                           .lift = 0.06F,
                           .shift = {0, -0.29F, -0.1F},
                           .bob = 0.01F,
                           .sway = 0.03F,
                           .lean = 32,
                           .arm_swing = 9,
                           .arms = crouched};

/// At 1 m/s, knees bent and on guard, so that the four mix well.
constexpr Gait strafe(Vec3 velocity) {
  const bool backward = velocity.z < 0;
  return {.duration = 0.8F,
          .velocity = velocity,
          .stance = 0.58F,
          .lead = backward ? 0.55F : 0.44F,
          .track = 0.115F,
          .heading = 50 * velocity.x,
          .landing = backward ? 24.0F : -10.0F,
          .leaving = backward ? -10.0F : 30.0F,
          .lift = 0.06F,
          .shift = {0, -0.07F, 0},
          .bob = 0.012F,
          .sway = 0.014F,
          .lean = 8,
          .twist = 4,
          .arm_swing = 6,
          .arms = guard};
}

Motion motion(const char* name, const Gait& gait) {
  return {name, gait.duration, [gait](float time) { return stride(gait, time); }};
}

}  // namespace

std::vector<Motion> gaits() {
  return {motion("walk", walk),
          motion("run", run),
          motion("strafe_left", strafe({1, 0, 0})),
          motion("strafe_right", strafe({-1, 0, 0})),
          motion("strafe_forward", strafe({0, 0, 1})),
          motion("strafe_back", strafe({0, 0, -1})),
          motion("crouch_walk", crouch_walk)};
}

}  // namespace hero
