#pragma once

#include <cstddef>

// A pose is an array of scalar channels. Joints come in groups of eight, each group holding one
// component of all eight, then the next component; the morph weights follow the last group.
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

inline constexpr std::size_t group_joints = 8;
inline constexpr std::size_t group_channels = group_joints * component_count;

constexpr std::size_t channel_of(std::size_t joint, std::size_t component = 0) {
  return joint / group_joints * group_channels + component * group_joints + joint % group_joints;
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
  /// A channel that means nothing, where the decoder's unused lanes land.
  constexpr std::size_t spare() const { return first_morph() + morphs; }
  constexpr std::size_t size() const { return (spare() / group_joints + 1) * group_joints; }
};

}  // namespace animkiln::detail
