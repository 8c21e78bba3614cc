#include "importers/fbx/placement.h"

#include <cmath>

namespace animkiln::importers::fbx {
namespace {

constexpr std::array<std::string_view, 9> channel_names = {
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation", "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};

constexpr std::array<std::array<int, 3>, 6> axes_of_order = {
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

}  // namespace

glm::dquat from_euler(const glm::dvec3& degrees, RotationOrder order) {
  glm::dquat rotation(1, 0, 0, 0);
  for (const int axis : axes_of_order[static_cast<int>(order)]) {
    if (degrees[axis] == 0) continue;
    glm::dvec3 direction(0);
    direction[axis] = 1;
    rotation = glm::angleAxis(glm::radians(degrees[axis]), direction) * rotation;
  }
  return rotation;
}

glm::dvec3 to_euler(const glm::dquat& rotation, RotationOrder order) {
  const auto [i, j, k] = axes_of_order[static_cast<int>(order)];
  const double sign = j == (i + 1) % 3 ? 1 : -1;
  const glm::dmat3 m = glm::mat3_cast(rotation);  // Indexed by column, then row.
  const double cosine = std::hypot(m[i][i], m[i][j]);
  glm::dvec3 angles(0);
  angles[j] = std::atan2(-sign * m[i][k], cosine);
  if (cosine > 1e-9) {
    angles[i] = std::atan2(sign * m[j][k], m[k][k]);
    angles[k] = std::atan2(sign * m[i][j], m[i][i]);
  } else {  // The first and last axes line up.
    angles[i] = std::atan2(-sign * m[k][j], m[j][j]);
  }
  return glm::degrees(angles);
}

std::optional<Channel> channel_named(std::string_view property) {
  for (std::size_t i = 0; i < channel_names.size(); ++i) {
    if (channel_names[i] == property) return static_cast<Channel>(i);
  }
  return std::nullopt;
}

Placement read_placement(const Object& node) {
  const Properties& properties = node.properties;
  Placement placement;
  for (std::size_t i = 0; i < channel_names.size(); ++i) {
    const bool is_scale = static_cast<Channel>(i) == Channel::scaling;
    placement.channels[i] = properties.vector(channel_names[i], glm::dvec3(is_scale ? 1 : 0));
  }
  placement.uses_pre_and_post = properties.integer("RotationActive", 1) != 0 &&
                                properties.integer("RotationSpaceForLimitOnly", 0) == 0;
  const std::int64_t order = properties.integer("RotationOrder", 0);
  if (placement.uses_pre_and_post && order > 0 && order < std::ssize(axes_of_order)) {
    placement.order = static_cast<RotationOrder>(order);
  }
  return placement;
}

source::Transform local_transform(const Placement& p) {
  using enum Channel;
  glm::dquat turn = from_euler(p[rotation], p.order);
  if (p.uses_pre_and_post) {
    turn = from_euler(p[pre_rotation], RotationOrder::xyz) * turn *
           glm::conjugate(from_euler(p[post_rotation], RotationOrder::xyz));
  }
  const glm::dvec3 scaled = p[scaling_offset] + p[scaling_pivot] * (1.0 - p[scaling]);
  const glm::dvec3 turned =
      p[rotation_offset] + p[rotation_pivot] + turn * (scaled - p[rotation_pivot]);
  return {p[translation] + turned, turn, p[scaling]};
}

glm::dmat4 geometric_transform(const Object& node) {
  const Properties& properties = node.properties;
  return source::to_matrix(
      {properties.vector("GeometricTranslation", glm::dvec3(0)),
       from_euler(properties.vector("GeometricRotation", glm::dvec3(0)), RotationOrder::xyz),
       properties.vector("GeometricScaling", glm::dvec3(1))});
}

}  // namespace animkiln::importers::fbx
