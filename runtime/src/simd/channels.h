#pragma once

#include <cstddef>

// A pose is an array of scalar channels. Joints come in groups of 16, each group holding one
// component of all 16, then the next component; the morph weights follow the last group.
namespace animkiln::detail {

enum Component : std::size_t {
  rotation_x,
  rotation_y,
  rotation_z,
  rotation_w,
  position_x,
  position_y,
  position_z,
  scale_x,
  scale_y,
  scale_z,
  component_count,
};

inline constexpr std::size_t group_joints = 16;
/// Half a group: the joints that one character's kernels take, or skip, together.
inline constexpr std::size_t octet_joints = 8;
inline constexpr std::size_t group_channels = group_joints * component_count;

constexpr std::size_t channel_of(std::size_t joint, std::size_t component = 0) {
  return joint / group_joints * group_channels + component * group_joints + joint % group_joints;
}

constexpr std::size_t joint_of(std::size_t channel) {
  return channel / group_channels * group_joints + channel % group_joints;
}

constexpr std::size_t component_of(std::size_t channel) {
  return channel % group_channels / group_joints;
}

struct ChannelLayout {
  std::size_t joints = 0;
  std::size_t morphs = 0;

  constexpr std::size_t first_morph() const {
    return (joints + group_joints - 1) / group_joints * group_channels;
  }
  constexpr std::size_t end() const { return first_morph() + morphs; }
  constexpr std::size_t size() const { return (end() / group_joints + 1) * group_joints; }
};

}  // namespace animkiln::detail
