#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "importers/fbx/scene.h"
#include "importers/source/transform.h"

namespace animkiln::importers::fbx {

/// The first letter's turn is applied first.
enum class RotationOrder : std::uint8_t { xyz, xzy, yzx, yxz, zxy, zyx };

glm::dquat from_euler(const glm::dvec3& degrees, RotationOrder order);
glm::dvec3 to_euler(const glm::dquat& rotation, RotationOrder order);

/// The properties that place a node in its parent. Any of them may have curves.
enum class Channel : std::uint8_t {
  translation,
  rotation,
  scaling,
  pre_rotation,
  post_rotation,
  rotation_offset,
  rotation_pivot,
  scaling_offset,
  scaling_pivot,
};

std::optional<Channel> channel_named(std::string_view property);

struct Placement {
  std::array<glm::dvec3, 9> channels{};
  RotationOrder order = RotationOrder::xyz;
  bool uses_pre_and_post = true;

  glm::dvec3& operator[](Channel channel) { return channels[static_cast<int>(channel)]; }
  const glm::dvec3& operator[](Channel channel) const {
    return channels[static_cast<int>(channel)];
  }
};

Placement read_placement(const Object& node);
/// Folds pivots and offsets into the position, in the file's units.
source::Transform local_transform(const Placement& placement);
/// What moves a node's mesh, and not its children.
glm::dmat4 geometric_transform(const Object& node);

}  // namespace animkiln::importers::fbx
