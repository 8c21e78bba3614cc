#include "motions.h"

namespace hero {
namespace {

using namespace animkiln;

/// Winds up over the right shoulder, steps in, and cuts down to the left.
Posture sword_swing(float time) {
  const auto beats = [time](float rest, float wound, float hit, float through) {
    return curve(time, {{0, rest},
                        {0.36F, wound},
                        {0.42F, wound},
                        {0.55F, hit},
                        {0.67F, through},
                        {0.78F, through},
                        {1.2F, rest}});
  };
  Posture posture = standing();
  const Arm sword = posture.arms[right], free = posture.arms[left];
  posture.arms[right] = {beats(sword.swing, 150, 92, 52), beats(sword.out, -38, -36, -42),
                         beats(sword.twist, 0, 0, 0), beats(sword.elbow, 78, 14, 8),
                         beats(sword.wrist, 14, 52, 68)};
  posture.arms[left] = {beats(free.swing, 55, 5, -32), beats(free.out, 22, 26, 28), free.twist,
                        beats(free.elbow, 55, 80, 70), 0};
  posture.shift = {beats(0, -0.04F, 0.01F, 0.03F), beats(posture.shift.y, -0.05F, -0.12F, -0.15F),
                   beats(posture.shift.z, 0, 0.17F, 0.22F)};
  posture.pelvis = {beats(0, -2, 6, 10), beats(0, -24, 6, 14), 0};
  posture.torso = {beats(1, -7, 12, 22), beats(0, -46, 12, 38), beats(0, -4, 0, -4)};
  posture.gaze = {beats(0, 0, 5, 9), beats(0, -8, 0, 8), 0};
  posture.plume = beats(0, -8, 24, -10);

  Foot& front = posture.feet[left];
  front.spot.z += 0.4F * curve(time, {{0.24F, 0}, {0.5F, 1}, {0.87F, 1}, {1.13F, 0}});
  front.lift =
      curve(time, {{0.22F, 0}, {0.36F, 0.08F}, {0.5F, 0}, {0.86F, 0}, {1, 0.06F}, {1.14F, 0}});
  front.pitch = curve(time, {{0.3F, 0}, {0.48F, -16}, {0.57F, 0}});
  posture.feet[right].pitch = curve(time, {{0.44F, 0}, {0.65F, 28}, {0.8F, 28}, {1.02F, 0}});
  return posture;
}

/// Draws the sword across to his left, and cuts back out to the right.
Posture sword_backhand(float time) {
  const auto beats = [time](float rest, float wound, float through) {
    return curve(time,
                 {{0, rest}, {0.24F, wound}, {0.44F, through}, {0.56F, through}, {0.9F, rest}});
  };
  Posture posture = standing();
  const Arm sword = posture.arms[right];
  posture.arms[right] = {beats(sword.swing, 78, 70), beats(sword.out, -25, 62),
                         beats(sword.twist, -62, 10), beats(sword.elbow, 62, 12),
                         beats(sword.wrist, 45, 72)};
  posture.arms[left].swing += beats(0, -25, 30);
  posture.arms[left].elbow += beats(0, 30, 55);
  posture.shift.y += beats(0, -0.04F, -0.08F);
  posture.pelvis.y = beats(0, 18, -20);
  posture.torso = {beats(1, 8, 10), beats(0, 42, -40), 0};
  posture.plume = beats(0, -6, 14);
  return posture;
}

Posture sword_thrust(float time) {
  const auto beats = [time](float rest, float drawn, float struck) {
    return curve(time, {{0, rest}, {0.3F, drawn}, {0.46F, struck}, {0.64F, struck}, {1.1F, rest}});
  };
  Posture posture = standing();
  const Arm sword = posture.arms[right];
  posture.arms[right] = {beats(sword.swing, -30, 96), beats(sword.out, 18, 4),
                         beats(sword.twist, 0, 0), beats(sword.elbow, 105, 6),
                         beats(sword.wrist, 72, 82)};
  posture.arms[left].swing += beats(0, 45, -40);
  posture.arms[left].elbow += beats(0, 50, 30);
  posture.shift += {0, beats(0, -0.05F, -0.16F), beats(0, -0.06F, 0.26F)};
  posture.pelvis = {beats(0, 0, 10), beats(0, -22, 16), 0};
  posture.torso = {beats(1, -3, 18), beats(0, -35, 24), 0};
  posture.plume = beats(0, -6, 22);
  Foot& front = posture.feet[right];
  front.spot.z += 0.62F * curve(time, {{0.28F, 0}, {0.46F, 1}, {0.72F, 1}, {1.02F, 0}});
  front.lift =
      curve(time, {{0.26F, 0}, {0.36F, 0.07F}, {0.46F, 0}, {0.7F, 0}, {0.86F, 0.06F}, {1.04F, 0}});
  return posture;
}

Posture flinch(float time) {
  const float blow = curve(time, {{0, 0}, {0.1F, 1}, {0.22F, 0.8F}, {0.6F, 0}});
  Posture posture = standing();
  posture.shift += Vec3{0, -0.03F, -0.07F} * blow;
  posture.torso += Vec3{-20, 12, 5} * blow;
  posture.gaze = Vec3{-26, 18, 8} * blow;
  posture.plume = 25 * blow;
  posture.blink = blow;
  posture.mouth = blow;
  for (Arm& arm : posture.arms) {
    arm.swing += 28 * blow;
    arm.out += 16 * blow;
    arm.elbow += 30 * blow;
  }
  return posture;
}

/// Points the sword straight ahead.
Posture aim(float time) {
  Posture posture = standing();
  posture.arms = {guard[left],
                  {.swing = 88, .out = 0, .elbow = 6, .wrist = 90 + 2 * cycle(time / 2)}};
  return posture;
}

}  // namespace

std::vector<Motion> combat() {
  return {{"sword_swing", 1.2F, sword_swing},
          {"sword_backhand", 0.9F, sword_backhand},
          {"sword_thrust", 1.1F, sword_thrust},
          {"flinch", 0.6F, flinch},
          {"aim", 2, aim}};
}

}  // namespace hero
