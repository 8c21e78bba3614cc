#include "importers/source/transform.h"

namespace animkiln::source {

glm::dmat4 to_matrix(const Transform& transform) {
  glm::dmat4 matrix = glm::mat4_cast(transform.rotation);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= transform.scale[axis];
  matrix[3] = glm::dvec4(transform.position, 1);
  return matrix;
}

Transform to_transform(const glm::dmat4& matrix) {
  Transform transform{.position = matrix[3]};
  glm::dmat3 axes(matrix);
  for (int axis = 0; axis < 3; ++axis) transform.scale[axis] = glm::length(axes[axis]);
  if (glm::determinant(axes) < 0) transform.scale.x = -transform.scale.x;
  for (int axis = 0; axis < 3; ++axis) {
    if (transform.scale[axis] != 0) axes[axis] /= transform.scale[axis];
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (transform.scale[axis] == 0) axes[axis] = cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
  }
  transform.rotation = glm::normalize(glm::quat_cast(axes));
  return transform;
}

Vec3 to_runtime(const glm::dvec3& vector) {
  const glm::vec3 v(vector);
  return {v.x, v.y, v.z};
}

Quat to_runtime(const glm::dquat& rotation) {
  const glm::quat q(rotation);
  return {q.x, q.y, q.z, q.w};
}

Matrix to_runtime(const glm::dmat4& matrix) {
  Matrix result;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      result.rows[row][column] = static_cast<float>(matrix[column][row]);
    }
  }
  return result;
}

animkiln::Transform to_runtime(const Transform& transform) {
  return {to_runtime(transform.position), to_runtime(transform.rotation),
          to_runtime(transform.scale)};
}

}  // namespace animkiln::source
