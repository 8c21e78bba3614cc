#include "importers/motion/rotation.h"

#include <cmath>
#include <numbers>

namespace animkiln::importers {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

glm::dvec3 vector_part(const glm::dquat& q) { return {q.x, q.y, q.z}; }

}  // namespace

glm::dvec3 direction(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return length > 1e-12 ? vector / length : glm::dvec3(0);
}

double angle_between(const glm::dvec3& a, const glm::dvec3& b) {
  return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

double angle_between(const glm::dquat& a, const glm::dquat& b) {
  return glm::length(to_rotation_vector(a * glm::conjugate(b)));
}

glm::dquat shortest_arc(const glm::dvec3& from, const glm::dvec3& to) {
  const glm::dvec3 a = direction(from), b = direction(to);
  const double cosine = glm::dot(a, b);
  if (cosine > -1 + 1e-12) return glm::normalize(glm::dquat(1 + cosine, glm::cross(a, b)));
  return {0, direction(glm::cross(a, std::abs(a.y) < 0.7 ? y_axis : x_axis))};
}

double twist_angle(const glm::dquat& rotation, const glm::dvec3& axis) {
  return unwrap(2 * std::atan2(glm::dot(vector_part(rotation), axis), rotation.w), 0);
}

double unwrap(double angle, double previous) {
  return previous + std::remainder(angle - previous, whole_turn);
}

glm::dvec3 to_rotation_vector(const glm::dquat& rotation) {
  const glm::dvec3 axis = vector_part(rotation);
  const double angle = 2 * std::atan2(glm::length(axis), std::abs(rotation.w));
  return direction(axis) * std::copysign(angle, rotation.w);
}

glm::dquat from_rotation_vector(const glm::dvec3& vector) {
  return glm::angleAxis(glm::length(vector), direction(vector));
}

glm::dquat change_basis(const glm::dmat3& axes, const glm::dquat& rotation) {
  return {rotation.w, axes * vector_part(rotation) * std::copysign(1.0, glm::determinant(axes))};
}

}  // namespace animkiln::importers
