#pragma once

#include <array>

#include "rig.h"

// The goblin is modelled with his arms hanging down, and `to_a_pose` then lifts them.
namespace goblin {

using hero::JointIndex;
using hero::JointInfo;
using hero::Quat;
using hero::Vec3;

// clang-format off
enum Joint : JointIndex {
  origin, pelvis, back1, back2, back3, nape, skull,
  collar_l, humerus_l, radius_l, twist_l, wrist_l,
  collar_r, humerus_r, radius_r, twist_r, wrist_r,
  femur_l, tibia_l, ankle_l, ball_l,
  femur_r, tibia_r, ankle_r, ball_r,
  joint_count
};
// clang-format on

inline constexpr std::array<JointInfo, joint_count> joints{{
    {"Origin", -1, {0, 0, 0}},
    {"Pelvis", origin, {0, 0.55F, 0}},
    {"Back1", pelvis, {0, 0.63F, 0}},
    {"Back2", back1, {0, 0.73F, 0}},
    {"Back3", back2, {0, 0.83F, 0}},
    {"Nape", back3, {0, 0.96F, 0.01F}},
    {"Skull", nape, {0, 1.02F, 0.03F}},
    {"Collar.L", back3, {0.04F, 0.92F, 0}},
    {"Humerus.L", collar_l, {0.2F, 0.91F, 0}},
    {"Radius.L", humerus_l, {0.2F, 0.64F, -0.012F}},
    {"RadiusTwist.L", radius_l, {0.2F, 0.505F, -0.006F}},
    {"Wrist.L", radius_l, {0.2F, 0.37F, 0}},
    {"Collar.R", back3, {-0.04F, 0.92F, 0}},
    {"Humerus.R", collar_r, {-0.2F, 0.91F, 0}},
    {"Radius.R", humerus_r, {-0.2F, 0.64F, -0.012F}},
    {"RadiusTwist.R", radius_r, {-0.2F, 0.505F, -0.006F}},
    {"Wrist.R", radius_r, {-0.2F, 0.37F, 0}},
    {"Femur.L", pelvis, {0.09F, 0.51F, 0}},
    {"Tibia.L", femur_l, {0.09F, 0.29F, 0.012F}},
    {"Ankle.L", tibia_l, {0.09F, 0.07F, 0}},
    {"Ball.L", ankle_l, {0.09F, 0.02F, 0.11F}},
    {"Femur.R", pelvis, {-0.09F, 0.51F, 0}},
    {"Tibia.R", femur_r, {-0.09F, 0.29F, 0.012F}},
    {"Ankle.R", tibia_r, {-0.09F, 0.07F, 0}},
    {"Ball.R", ankle_r, {-0.09F, 0.02F, 0.11F}},
}};

/// The joints of one half of the body.
struct Side {
  float sign;  ///< Of its X coordinates.
  Joint humerus, radius, twist, wrist, femur, tibia, ankle, ball;
};

inline constexpr std::array<Side, 2> sides{{
    {1, humerus_l, radius_l, twist_l, wrist_l, femur_l, tibia_l, ankle_l, ball_l},
    {-1, humerus_r, radius_r, twist_r, wrist_r, femur_r, tibia_r, ankle_r, ball_r},
}};

/// What takes the points of a joint from where they are modelled to where they rest.
inline hero::Transform to_a_pose(int joint) {
  for (const Side& side : sides) {
    if (joint < side.humerus || joint > side.wrist) continue;
    const Quat lift = animkiln::from_axis_angle({0, 0, side.sign}, animkiln::radians(45));
    const Vec3 pivot = joints[side.humerus].position;
    return {pivot - rotate(lift, pivot), lift};
  }
  return {};
}

}  // namespace goblin
