#pragma once

#include <animkiln/math.h>

#include <cstdint>
#include <span>
#include <string_view>

// What the sample characters share. Each faces +Z with its left at +X.
namespace hero {

using animkiln::Color;
using animkiln::Quat;
using animkiln::Transform;
using animkiln::Vec3;

using JointIndex = std::uint8_t;

struct JointInfo {
  std::string_view name;
  int parent;
  Vec3 position;    ///< At rest, in model space.
  Quat rotation{};  ///< The same.
};

/// Parents come before their children, and the root is first.
struct Rig {
  std::string_view name;
  std::span<const JointInfo> joints;
};

}  // namespace hero
