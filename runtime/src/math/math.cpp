#include <animkiln/math.h>

#include <algorithm>

#include "runtime/src/math/portable.h"

namespace animkiln {
namespace {

Quat weighted_sum(Quat a, float a_weight, Quat b, float b_weight) {
  return {a.x * a_weight + b.x * b_weight, a.y * a_weight + b.y * b_weight,
          a.z * a_weight + b.z * b_weight, a.w * a_weight + b.w * b_weight};
}

float fraction_along(Vec3 a, Vec3 b, Vec3 point) {
  const Vec3 line = b - a;
  const float squared = dot(line, line);
  return squared > 0 ? dot(point - a, line) / squared : 0;
}

// Works from the largest component, which keeps its precision near half turns.
Quat from_axes(Vec3 x, Vec3 y, Vec3 z) {
  if (x.x + y.y + z.z > 0) {
    return normalize(Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
  }
  if (x.x > y.y && x.x > z.z) {
    return normalize(Quat{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y});
  }
  if (y.y > z.z) return normalize(Quat{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
  return normalize(Quat{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
}

}  // namespace

Vec3 perpendicular(Vec3 v) {
  const Vec3 other = std::abs(v.y) < std::abs(v.x) + std::abs(v.z) ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
  return normalize(cross(other, v), {1, 0, 0});
}

Vec3 nearest_on_line(Vec3 a, Vec3 b, Vec3 point) { return lerp(a, b, fraction_along(a, b, point)); }

Vec3 nearest_on_segment(Vec3 a, Vec3 b, Vec3 point) {
  return lerp(a, b, std::clamp(fraction_along(a, b, point), 0.0F, 1.0F));
}

Quat normalize(Quat q) {
  const float size = std::sqrt(dot(q, q));
  if (!(size > 1e-18F) || std::isinf(size)) return {};
  return {q.x / size, q.y / size, q.z / size, q.w / size};
}

Quat nlerp(Quat a, Quat b, float t) {
  return normalize(weighted_sum(a, 1 - t, b, dot(a, b) < 0 ? -t : t));
}

Quat slerp(Quat a, Quat b, float t) {
  const float half_angle = angle_between(a, b) / 2;
  if (half_angle < 1e-3F) return nlerp(a, b, t);
  const float toward = detail::portable::sin(t * half_angle);
  return normalize(weighted_sum(a, detail::portable::sin((1 - t) * half_angle), b,
                                dot(a, b) < 0 ? -toward : toward));
}

Quat from_axis_angle(Vec3 axis, float angle) {
  const Vec3 v = normalize(axis) * detail::portable::sin(angle / 2);
  return axis == Vec3{} ? Quat{} : Quat{v.x, v.y, v.z, detail::portable::cos(angle / 2)};
}

Quat from_euler(Vec3 angles) {
  const Vec3 half = angles * 0.5F;
  return Quat{0, 0, detail::portable::sin(half.z), detail::portable::cos(half.z)} *
         Quat{0, detail::portable::sin(half.y), 0, detail::portable::cos(half.y)} *
         Quat{detail::portable::sin(half.x), 0, 0, detail::portable::cos(half.x)};
}

Vec3 to_euler(Quat q) {
  const Matrix m = to_matrix({.rotation = q});
  const float cos_y = detail::portable::hypot(m.rows[0][0], m.rows[1][0]);
  const float y = detail::portable::atan2(-m.rows[2][0], cos_y);
  if (cos_y < 1e-4F) return {detail::portable::atan2(-m.rows[1][2], m.rows[1][1]), y, 0};
  return {detail::portable::atan2(m.rows[2][1], m.rows[2][2]), y,
          detail::portable::atan2(m.rows[1][0], m.rows[0][0])};
}

Quat rotation_between(Vec3 from, Vec3 to) {
  const Vec3 a = normalize(from);
  const Vec3 b = normalize(to);
  if (a == Vec3{} || b == Vec3{}) return {};
  // By way of the bisector, since 1 + dot(a, b) loses its digits near a half turn.
  const Vec3 sum = a + b;
  const Vec3 bisector = dot(sum, sum) > 1e-11F ? normalize(sum) : perpendicular(a);
  const Vec3 axis = cross(a, bisector);
  return normalize(Quat{axis.x, axis.y, axis.z, dot(sum, sum) > 1e-11F ? length(sum) / 2 : 0});
}

Quat look_rotation(Vec3 forward, Vec3 up) {
  const Vec3 z = normalize(forward, {0, 0, 1});
  const Vec3 side = cross(up, z);
  const Vec3 x = dot(side, side) > 1e-12F ? normalize(side) : perpendicular(z);
  return from_axes(x, cross(z, x), z);
}

float angle_between(Quat a, Quat b) {
  const Quat change = inverse(a) * b;
  return 2 * detail::portable::atan2(length({change.x, change.y, change.z}), std::abs(change.w));
}

Matrix operator*(const Matrix& a, const Matrix& b) {
  constexpr float last_row[4] = {0, 0, 0, 1};
  Matrix product;
  for (int row = 0; row < 3; ++row) {
    const float* left = a.rows[row];
    for (int column = 0; column < 4; ++column) {
      product.rows[row][column] = left[0] * b.rows[0][column] + left[1] * b.rows[1][column] +
                                  left[2] * b.rows[2][column] + left[3] * last_row[column];
    }
  }
  return product;
}

Matrix inverse(const Matrix& m) {
  Vec3 rows[3] = {cross(m.column(1), m.column(2)), cross(m.column(2), m.column(0)),
                  cross(m.column(0), m.column(1))};
  const float determinant = dot(m.column(0), rows[0]);
  Matrix result;
  for (int i = 0; i < 3; ++i) {
    float* row = result.rows[i];
    const Vec3 axis =
        std::abs(determinant) > 1e-30F ? rows[i] / determinant : Vec3{row[0], row[1], row[2]};
    row[0] = axis.x;
    row[1] = axis.y;
    row[2] = axis.z;
    row[3] = -dot(axis, m.position());
  }
  return result;
}

Matrix to_matrix(const Transform& transform) {
  const auto [x, y, z, w] = transform.rotation;
  const Vec3 s = transform.scale;
  const Vec3 p = transform.position;
  return {{
      {(1 - 2 * (y * y + z * z)) * s.x, 2 * (x * y - w * z) * s.y, 2 * (x * z + w * y) * s.z, p.x},
      {2 * (x * y + w * z) * s.x, (1 - 2 * (x * x + z * z)) * s.y, 2 * (y * z - w * x) * s.z, p.y},
      {2 * (x * z - w * y) * s.x, 2 * (y * z + w * x) * s.y, (1 - 2 * (x * x + y * y)) * s.z, p.z},
  }};
}

Transform to_transform(const Matrix& m) {
  Vec3 scale{length(m.column(0)), length(m.column(1)), length(m.column(2))};
  Vec3 axes[3] = {normalize(m.column(0)), normalize(m.column(1)), normalize(m.column(2))};
  if (dot(axes[0], cross(axes[1], axes[2])) < 0) {
    scale.x = -scale.x;
    axes[0] = -axes[0];
  }
  for (int i = 0; i < 3; ++i) {
    if (axes[i] == Vec3{}) axes[i] = cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
  }
  const bool has_axes = axes[0] != Vec3{} && axes[1] != Vec3{};
  return {m.position(), has_axes ? from_axes(axes[0], axes[1], axes[2]) : Quat{}, scale};
}

bool is_finite(const Transform& transform) {
  return is_finite(transform.position) && is_finite(transform.rotation) &&
         is_finite(transform.scale);
}

bool is_finite(const Matrix& m) {
  return is_finite(m.column(0)) && is_finite(m.column(1)) && is_finite(m.column(2)) &&
         is_finite(m.column(3));
}

bool approximately(float a, float b, float within) { return std::abs(a - b) <= within; }
bool approximately(Vec2 a, Vec2 b, float within) { return dot(a - b, a - b) <= within * within; }
bool approximately(Vec3 a, Vec3 b, float within) { return distance(a, b) <= within; }
bool approximately(Quat a, Quat b, float within) { return angle_between(a, b) <= within; }
bool approximately(Color a, Color b, float within) {
  const Color off = a - b;
  return detail::portable::hypot(length({off.r, off.g, off.b}), off.a) <= within;
}

}  // namespace animkiln
