#pragma once

#include <array>
#include <cstdint>

#include "rig.h"

// The hero faces +Z with his left at +X. At rest no joint is turned, and his arms hang down.
namespace hero {

// clang-format off
enum Joint : JointIndex {
  root, hips, spine, chest, neck, head, plume,
  shoulder_l, upper_arm_l, forearm_l, hand_l,
  shoulder_r, upper_arm_r, forearm_r, hand_r, sword_base, sword_tip,
  thigh_l, shin_l, foot_l, toe_l,
  thigh_r, shin_r, foot_r, toe_r,
  joint_count
};
// clang-format on

inline constexpr std::array<JointInfo, joint_count> joints{{
    {"root", -1, {0, 0, 0}},
    {"hips", root, {0, 0.98F, 0}},
    {"spine", hips, {0, 1.10F, 0}},
    {"chest", spine, {0, 1.27F, 0}},
    {"neck", chest, {0, 1.49F, 0}},
    {"head", neck, {0, 1.57F, 0}},
    {"plume", head, {0, 1.86F, -0.04F}},
    {"shoulder_l", chest, {0.05F, 1.44F, 0}},
    {"upper_arm_l", shoulder_l, {0.225F, 1.43F, 0}},
    {"forearm_l", upper_arm_l, {0.225F, 1.15F, 0}},
    {"hand_l", forearm_l, {0.225F, 0.90F, 0}},
    {"shoulder_r", chest, {-0.05F, 1.44F, 0}},
    {"upper_arm_r", shoulder_r, {-0.225F, 1.43F, 0}},
    {"forearm_r", upper_arm_r, {-0.225F, 1.15F, 0}},
    {"hand_r", forearm_r, {-0.225F, 0.90F, 0}},
    {"sword_base", hand_r, {-0.225F, 0.84F, 0.09F}},
    {"sword_tip", sword_base, {-0.225F, 0.84F, 0.82F}},
    {"thigh_l", hips, {0.095F, 0.93F, 0}},
    {"shin_l", thigh_l, {0.095F, 0.51F, 0}},
    {"foot_l", shin_l, {0.095F, 0.09F, 0}},
    {"toe_l", foot_l, {0.095F, 0.02F, 0.13F}},
    {"thigh_r", hips, {-0.095F, 0.93F, 0}},
    {"shin_r", thigh_r, {-0.095F, 0.51F, 0}},
    {"foot_r", shin_r, {-0.095F, 0.09F, 0}},
    {"toe_r", foot_r, {-0.095F, 0.02F, 0.13F}},
}};

/// The joints of one half of the body.
struct Side {
  float sign;  ///< Of its X coordinates.
  Joint shoulder, upper_arm, forearm, hand, thigh, shin, foot, toe;
};

enum SideIndex : std::uint8_t { left, right };

inline constexpr std::array<Side, 2> sides{{
    {1, shoulder_l, upper_arm_l, forearm_l, hand_l, thigh_l, shin_l, foot_l, toe_l},
    {-1, shoulder_r, upper_arm_r, forearm_r, hand_r, thigh_r, shin_r, foot_r, toe_r},
}};

/// Where a joint rests, relative to its parent.
constexpr Vec3 rest_offset(int joint) {
  const JointInfo& info = joints[joint];
  return info.parent < 0 ? info.position : info.position - joints[info.parent].position;
}

}  // namespace hero
