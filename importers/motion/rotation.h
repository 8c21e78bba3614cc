#pragma once

#include "importers/source/transform.h"

// The geometry that the stages which edit motion share. Angles are in radians.
namespace animkiln::importers {

inline const glm::dquat no_rotation{1, 0, 0, 0};
inline const glm::dvec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

inline glm::dquat about_y(double yaw) { return glm::angleAxis(yaw, y_axis); }

/// The part along the ground.
inline glm::dvec3 horizontal(const glm::dvec3& vector) { return {vector.x, 0, vector.z}; }

/// A unit vector, or zero for one that has no direction.
glm::dvec3 direction(const glm::dvec3& vector);
double angle_between(const glm::dvec3& a, const glm::dvec3& b);
double angle_between(const glm::dquat& a, const glm::dquat& b);

/// The smallest rotation from one direction to another; none if either is zero.
glm::dquat shortest_arc(const glm::dvec3& from, const glm::dvec3& to);

/// The twist about a unit axis in a swing-twist decomposition, within half a turn.
double twist_angle(const glm::dquat& rotation, const glm::dvec3& axis);
/// The angle, plus the whole turns that bring it nearest to `previous`.
double unwrap(double angle, double previous);

/// Axis times angle, on the short arc.
glm::dvec3 to_rotation_vector(const glm::dquat& rotation);
glm::dquat from_rotation_vector(const glm::dvec3& vector);

/// The same rotation as seen through orthonormal axes, which may be a mirror's.
glm::dquat change_basis(const glm::dmat3& axes, const glm::dquat& rotation);

}  // namespace animkiln::importers
