#include "motions.h"

namespace hero {
namespace {

using namespace animkiln;

/// So that a foot counts as off the ground, where it may be out of reach.
constexpr float hovering = 1e-5F;

/// Over something a metre high and 1.2 m ahead, with his legs swung to the left.
Posture vault(float time) {
  const float air = curve(time, {{0.3F, 0}, {0.62F, 1}, {1, 0}});
  const float crouch =
      curve(time, {{0, 0}, {0.2F, 1}, {0.36F, 0}, {0.92F, 0}, {1.1F, 1}, {1.5F, 0}});
  Posture posture = standing();
  posture.travel.z =
      curve(time, {{0.05F, 0}, {0.3F, 0.3F}, {0.62F, 1.2F}, {1, 2.15F}, {1.35F, 2.4F}});
  posture.shift.y +=
      0.42F * air - 0.24F * crouch - curve(time, {{0.2F, 0}, {0.3F, 0.05F}, {0.4F, 0}});
  posture.pelvis = {18 * crouch + 10 * air, 0, 38 * air};
  posture.torso = {1 + 30 * crouch + 32 * air, 0, 30 * air};
  posture.gaze = {10 * crouch + 12 * air, 0, 8 * air};
  posture.arms[left].out += 60 * air;
  posture.arms[right].swing += 40 * air - 25 * crouch;
  posture.arms[right].out += 25 * air;
  for (Foot& foot : posture.feet) {
    foot.spot.z += curve(time, {{0.3F, 0}, {0.62F, 1.3F}, {1, 2.4F}}) - posture.travel.z;
    foot.spot.x += 0.5F * air;
    foot.lift = 1.05F * air + (time > 0.25F && time < 1.05F ? hovering : 0);
    foot.pitch = 25 * air;
  }
  return posture;
}

/// `side` is -1 from his back, by sitting up, and 1 from his front, by pushing off his hands.
Posture rise(float time, float side) {
  const bool from_back = side < 0;
  const float lying = curve(time, {{0.1F, 1}, {0.8F, 0}});
  const float low = curve(time, {{0.5F, 1}, {1.2F, 0.62F}, {2, 0}});
  const float tucked = curve(time, {{0.2F, 0}, {1.05F, 1}});
  const float bowed = curve(time, {{0.3F, 0}, {1, 1}, {2, 0}});
  Posture posture = standing();
  posture.shift += {0, -0.82F * low, -0.12F * bowed};
  posture.pelvis.x = side * 88 * curve(time, {{0.2F, 1}, {1.1F, 0}}) + 25 * bowed;
  posture.torso.x +=
      side * 88 * (from_back ? lying : curve(time, {{0.1F, 1}, {1.3F, 0}})) + 40 * bowed;
  posture.gaze.x = side * 80 * lying + 15 * bowed;
  for (Arm& arm : posture.arms) {
    arm.swing += (from_back ? 50.0F : 75.0F) * bowed;
    arm.out += 25 * low;
    arm.elbow += from_back ? 0 : 70 * bowed * low;
    arm.wrist += 45 * low;
  }
  for (Foot& foot : posture.feet) {
    foot.spot.z -= side * (from_back ? 0.8F : 0.88F) * (1 - tucked);
    foot.pitch = (from_back ? -70.0F : 80.0F) * (1 - tucked);
    foot.lift = tucked < 1 ? hovering : 0;
  }
  return posture;
}

}  // namespace

std::vector<Motion> stunts() {
  return {{"vault", 1.5F, vault},
          {"get_up_from_back", 2.1F, [](float time) { return rise(time, -1); }},
          {"get_up_from_front", 2.1F, [](float time) { return rise(time, 1); }}};
}

}  // namespace hero
