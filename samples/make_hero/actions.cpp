// Each action that plays once starts and ends in the stance that `idle` starts in.
#include <algorithm>

#include "motions.h"

namespace hero {
namespace {

using namespace animkiln;

float blink_at(float time, float start) {
  return curve(time - start, {{0, 0}, {0.0667F, 1}, {0.2F, 0}});
}

Arm mix(const Arm& a, const Arm& b, float t) {
  return {lerp(a.swing, b.swing, t), lerp(a.out, b.out, t), lerp(a.twist, b.twist, t),
          lerp(a.elbow, b.elbow, t), lerp(a.wrist, b.wrist, t)};
}

Posture idle(float time) {
  const float breath = 0.5F - 0.5F * cycle(time / 2);
  const float weight = cycle(time / 4, 0.25F);
  Posture posture = standing();
  posture.shift += {0.022F * weight, 0.003F * breath, 0};
  posture.pelvis = {0, 2 * weight, 2 * weight};
  posture.torso += {-2 * breath, -1.5F * weight, -1.2F * weight};
  posture.gaze = {
      -breath, curve(time, {{0.4F, 0}, {1.1F, 14}, {1.8F, 12}, {2.6F, -9}, {3.2F, -8}, {3.9F, 0}}),
      0};
  posture.plume = 2 * weight;
  posture.blink = blink_at(time, 1.9F);
  for (Arm& arm : posture.arms) {
    arm.out += 1.5F * breath;
    arm.elbow += 3 * breath;
  }
  return posture;
}

Posture crouch(float time) {
  const float breath = 0.5F - 0.5F * cycle(time / 2);
  return {.shift = {0, -0.37F + 0.012F * breath, -0.1F},
          .pelvis = {20, -10, 0},
          .torso = {33 - 2.5F * breath, -4, 0},
          .gaze = {5, 7 * cycle(time / 2, 0.25F), 0},
          .blink = blink_at(time, 1.2F),
          .arms = crouched,
          .feet = {{{.spot = {0.16F, 0, 0.12F}, .yaw = 10},
                    {.spot = {-0.15F, 0, -0.2F}, .yaw = -14, .pitch = 32}}}};
}

Posture jump(float time) {
  constexpr float take_off = 0.4F, touch_down = 1, gravity = 9.81F, on_toes = 0.045F;
  const float flight = std::max(gravity / 2 * (time - take_off) * (touch_down - time), 0.0F);
  const float rise = flight + curve(time, {{0, 0},
                                           {0.23F, -0.24F},
                                           {0.333F, -0.13F},
                                           {take_off, on_toes},
                                           {touch_down, on_toes},
                                           {1.05F, -0.1F},
                                           {1.15F, -0.22F},
                                           {1.5F, 0}});
  const float bow = curve(
      time,
      {{0, 0}, {0.23F, 1}, {0.45F, -0.1F}, {0.75F, 0.3F}, {0.97F, 0.2F}, {1.17F, 0.9F}, {1.5F, 0}});
  const float swing =
      curve(time, {{0, 0}, {0.2F, -38}, {0.48F, 75}, {0.75F, 50}, {1, 25}, {1.17F, 38}, {1.5F, 0}});
  const float spread = curve(time, {{0.25F, 0}, {0.75F, 1}, {1.5F, 0}});
  const float tuck = curve(time, {{0.45F, 0}, {0.72F, 1}, {0.97F, 0}});

  Posture posture = standing();
  posture.shift += {0, rise, -0.09F * bow};
  posture.pelvis.x = 20 * bow;
  posture.torso.x += 33 * bow;
  posture.gaze.x = 12 * bow - 8 * spread;
  posture.plume = curve(
      time, {{0, 0}, {0.2F, 10}, {0.47F, -18}, {0.95F, 28}, {1.17F, -18}, {1.35F, 5}, {1.5F, 0}});
  posture.blink = blink_at(time, touch_down);
  for (const int side : {left, right}) {
    Arm& arm = posture.arms[side];
    arm.swing += swing * (side == left ? 1 : 0.6F);
    arm.out += 22 * spread;
    arm.elbow += 35 * spread;
    arm.wrist -= side == right ? 20 * bow : 0;
    Foot& foot = posture.feet[side];
    foot.pitch = curve(time, {{0.3F, 0}, {0.43F, 46}, {0.72F, 28}, {touch_down, 38}, {1.08F, 0}});
    foot.lift = flight + tuck * (side == left ? 0.3F : 0.2F);
    foot.spot.z += tuck * (side == left ? 0.08F : -0.14F);
  }
  return posture;
}

Posture wave(float time) {
  const float raised = curve(time, {{0, 0}, {0.45F, 1}, {1.55F, 1}, {2, 0}});
  const float beat = cycle(time * 2.25F, 0.1F);
  const Arm waving{.swing = 22,
                   .out = 98 - 5 * beat,
                   .twist = 85,
                   .elbow = 62 + 24 * beat,
                   .wrist = -16 * cycle(time * 2.25F, 0.25F)};
  Posture posture = standing();
  posture.shift.x -= 0.025F * raised;
  posture.pelvis.z = -2 * raised;
  posture.torso += Vec3{-2, 5, 4 + 0.6F * beat} * raised;
  posture.gaze = Vec3{-4, 2, -5} * raised;
  posture.blink = blink_at(time, 0.2F);
  posture.arms[left] = mix(posture.arms[left], waving, raised);
  // The elbow folds on the way up and down, which keeps the hand near the body.
  posture.arms[left].elbow += 150 * raised * (1 - raised);
  return posture;
}

Posture talk(float time) {
  const float phrase = curve(time, {{0, 0}, {0.2F, 1}, {1.6F, 1}, {1.8F, 0}});
  Posture posture = standing();
  posture.mouth = phrase * (0.5F - 0.3F * cycle(time * 4) - 0.2F * cycle(time * 1.5F));
  posture.gaze = Vec3{4 * cycle(time, 0.3F), 6 * cycle(time / 2, 0.25F), 0} * phrase;
  posture.blink = blink_at(time, 1.7F);
  return posture;
}

}  // namespace

Posture standing() {
  return {
      .shift = {0, -0.016F, 0.01F},
      .torso = {1, 0, 0},
      .arms = at_ease,
      .feet = {{{.spot = {0.13F, 0, 0.04F}, .yaw = 9}, {.spot = {-0.13F, 0, -0.04F}, .yaw = -14}}}};
}

std::vector<Motion> actions() {
  return {{"idle", 4, idle},
          {"crouch", 2, crouch},
          {"jump", 1.5F, jump},
          {"wave", 2, wave},
          {"talk", 2, talk}};
}

}  // namespace hero
