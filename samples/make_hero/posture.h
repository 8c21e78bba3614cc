#pragma once

#include <array>
#include <initializer_list>

#include "skeleton.h"

// A small control rig: clips set a few handles, and `solve` turns them into joint rotations.
// Angles are in degrees. A turn is {bow forward, turn to his left, tilt to his right}.
namespace hero {

struct Arm {
  float swing = 0;  ///< Forward.
  float out = 9;    ///< Away from the body.
  float twist = 0;  ///< Outward, about the upper arm.
  float elbow = 14;
  float wrist = 0;  ///< Tips the thumb, and a sword, away from the elbow.
};

struct Foot {
  Vec3 spot;        ///< On the ground below the ankle of a flat foot, relative to the root.
  float yaw = 0;    ///< To his left.
  float pitch = 0;  ///< Above 0 it rolls on the ball, below 0 on the heel.
  float lift = 0;   ///< In metres. At 0 the foot is planted, and must be within reach.
};

struct Posture {
  Vec3 travel;  ///< Of the root.
  Vec3 shift;   ///< Of the hips from where they rest.
  Vec3 pelvis;  ///< These three turns are each in model space.
  Vec3 torso;
  Vec3 gaze;
  float plume = 0;
  float blink = 0;
  std::array<Arm, 2> arms;
  std::array<Foot, 2> feet;
  float mouth = 0;
  float heading = 0;  ///< Of the root, to his left.
};

struct Pose {
  std::array<Transform, joint_count> local;
  float blink = 0;
  float mouth = 0;
};

/// Throws if a planted foot is out of reach, since it would slide.
Pose solve(const Posture& posture);

/// Where a foot has its ankle, relative to the root.
Vec3 ankle_of(const Side& side, const Foot& foot);

struct Key {
  float time, value;
};

/// A smooth curve through keys. It is flat at its ends and at its peaks, so it never overshoots.
float curve(float time, std::initializer_list<Key> keys);

/// A cosine with a period of 1 that is highest at `peak`.
float cycle(float phase, float peak = 0);

}  // namespace hero
