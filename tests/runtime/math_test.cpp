#include <animkiln/math.h>

#include "tests/support/near.h"

namespace animkiln::test {
namespace {

TEST_CASE("math: Euler angles apply X, then Y, then Z") {
  const Quat turn = from_euler({radians(90), radians(90), 0});
  CHECK(rotate(turn, {0, 1, 0}) == near(Vec3{1, 0, 0}));
  const Vec3 angles{0.3F, -1.1F, 2.5F};
  CHECK(to_euler(from_euler(angles)) == near(angles));
  const Quat locked = from_euler({0.4F, pi / 2, 1.0F});
  CHECK(from_euler(to_euler(locked)) == near(locked, 1e-3F));
}

TEST_CASE("math: rotations mix on the short arc") {
  const Quat left = from_axis_angle({0, 1, 0}, radians(178));
  const Quat right = from_axis_angle({0, 1, 0}, radians(-178));
  CHECK(nlerp(left, right, 0.5F) == near(from_axis_angle({0, 1, 0}, pi)));
  CHECK(slerp({}, from_axis_angle({1, 0, 0}, 2), 0.25F) == near(from_axis_angle({1, 0, 0}, 0.5F)));
  CHECK(normalize(Quat{0, 0, 0, 0}) == Quat{});
}

TEST_CASE("math: the arc between opposite directions is a half turn") {
  const Vec3 from{0, 0, 2};
  CHECK(rotate(rotation_between(from, -from), from) == near(-from));
  CHECK(rotate(rotation_between(from, {3, 0, 0}), from) == near(Vec3{2, 0, 0}));
  CHECK(rotate(look_rotation({0, 1, 0}), {0, 0, 1}) == near(Vec3{0, 1, 0}));
}

TEST_CASE("math: a transform survives the trip through a matrix") {
  const Transform transform{{1, 2, 3}, from_euler({3, 0.2F, -2}), {-2, 3, 0.5F}};
  const Matrix matrix = to_matrix(transform);
  const Transform back = to_transform(matrix);
  CHECK(back.rotation == near(transform.rotation));
  CHECK(back.scale == near(transform.scale));
  CHECK(transform_point(inverse(matrix) * matrix, {4, 5, 6}) == near(Vec3{4, 5, 6}));

  const Transform flat{{}, transform.rotation, {1, 0, 1}};
  CHECK(to_transform(to_matrix(flat)).rotation == near(flat.rotation));
}

TEST_CASE("math: the nearest point on a line and on a segment") {
  CHECK(nearest_on_line({}, {1, 0, 0}, {3, 4, 0}) == near(Vec3{3, 0, 0}));
  CHECK(nearest_on_segment({}, {1, 0, 0}, {3, 4, 0}) == near(Vec3{1, 0, 0}));
  CHECK(nearest_on_segment({1, 1, 1}, {1, 1, 1}, {3, 4, 0}) == near(Vec3{1, 1, 1}));
}

}  // namespace
}  // namespace animkiln::test
