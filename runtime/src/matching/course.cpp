#include "runtime/src/matching/course.h"

namespace animkiln::detail {
namespace {

constexpr double course_decay = 5;

}  // namespace

void Course::advance(double dt) {
  velocity_x.approach(wanted_velocity.x, course_decay, dt);
  velocity_z.approach(wanted_velocity.y, course_decay, dt);
  heading.approach(wanted_heading, course_decay, dt);
}

Trajectory Course::path(double ahead) const {
  if (is_given != 0) return given;
  Course now = *this;
  now.advance(ahead);
  Trajectory path;
  for (std::size_t i = 0; i < path.offsets.size(); ++i) {
    const double time = static_cast<double>(i + 1) / 3;
    path.offsets[i] = {
        static_cast<float>(now.velocity_x.integral(wanted_velocity.x, course_decay, time)), 0,
        static_cast<float>(now.velocity_z.integral(wanted_velocity.y, course_decay, time))};
    DampedSpring turned = now.heading;
    turned.approach(wanted_heading, course_decay, time);
    path.facings[i] = direction_of(turned.value);
  }
  return path;
}

Trajectory transform_trajectory(const Matrix& matrix, Trajectory trajectory) {
  for (Vec3& offset : trajectory.offsets) offset = transform_vector(matrix, offset);
  for (Vec3& facing : trajectory.facings) facing = normalize(transform_vector(matrix, facing));
  return trajectory;
}

}  // namespace animkiln::detail
