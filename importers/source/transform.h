#pragma once

#include <animkiln/math.h>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

// The offline half works in doubles, so that its own rounding never counts toward a tolerance.
namespace animkiln::source {

struct Transform {
  glm::dvec3 position{0};
  glm::dquat rotation{1, 0, 0, 0};  ///< glm's constructor takes w first.
  glm::dvec3 scale{1};
};

glm::dmat4 to_matrix(const Transform& transform);
/// Drops shear. A mirror comes out as a negative X scale.
Transform to_transform(const glm::dmat4& matrix);

Vec3 to_runtime(const glm::dvec3& vector);
Quat to_runtime(const glm::dquat& rotation);
Matrix to_runtime(const glm::dmat4& matrix);
animkiln::Transform to_runtime(const Transform& transform);

}  // namespace animkiln::source
