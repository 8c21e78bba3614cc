#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/src/simd/channels.h"

namespace animkiln::detail {

/// Joints by their index modulo 128, so in a larger skeleton it holds a few too many.
struct JointSet {
  std::uint64_t words[2] = {};

  bool has(std::size_t joint) const { return (words[joint / 64 % 2] >> joint % 64 & 1) != 0; }
  bool empty() const { return (words[0] | words[1]) == 0; }
  /// A bit for each joint of the group that starts at `first`.
  unsigned group_from(std::size_t first) const {
    std::uint16_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const std::byte*>(words) + first / 8 % sizeof words,
                sizeof bits);
    return bits;
  }
  /// Whether it has any of the octet that holds this joint.
  bool touches(std::size_t joint) const {
    return reinterpret_cast<const std::uint8_t*>(words)[joint / octet_joints % sizeof words] != 0;
  }
  void add(std::size_t joint) { words[joint / 64 % 2] |= std::uint64_t{1} << joint % 64; }
  /// `bits` has one for each joint of the octet.
  void add_octet(std::size_t first, std::uint64_t bits) {
    words[first / 64 % 2] |= bits << first % 64;
  }
  void keep(const JointSet& other) {
    words[0] &= other.words[0];
    words[1] &= other.words[1];
  }
  void add(const JointSet& other) {
    words[0] |= other.words[0];
    words[1] |= other.words[1];
  }
};

/// What leaves the rest pose in a clip, or in any clip of a batch. Kernels skip the rest.
/// The mirror of the schema's `Activity`.
struct Activity {
  JointSet changed;
  JointSet moved;
  JointSet scaled;

  static constexpr Activity everything() {
    const JointSet all{{~std::uint64_t{0}, ~std::uint64_t{0}}};
    return {all, all, all};
  }

  void add(const Activity& other) {
    changed.add(other.changed);
    moved.add(other.moved);
    scaled.add(other.scaled);
  }

  void keep(const JointSet& joints) {
    changed.keep(joints);
    moved.keep(joints);
    scaled.keep(joints);
  }

  void add_channel(std::size_t channel) {
    changed.add(joint_of(channel));
    if (component_of(channel) >= position_x)
      (component_of(channel) < scale_x ? moved : scaled).add(joint_of(channel));
  }
};

}  // namespace animkiln::detail
