#pragma once

#include <animkiln/export.h>

#include <cmath>

// Right-handed, +Y up, +Z forward; metres and radians.
namespace animkiln {

inline constexpr float pi = 3.14159265358979323846F;

constexpr float radians(float degrees) { return degrees * (pi / 180); }
constexpr float degrees(float radians) { return radians * (180 / pi); }

struct Vec2 {
  float x = 0, y = 0;
  bool operator==(const Vec2&) const = default;
};

struct Vec3 {
  float x = 0, y = 0, z = 0;
  bool operator==(const Vec3&) const = default;
};

/// A rotation, of unit length unless a function says otherwise.
struct Quat {
  float x = 0, y = 0, z = 0, w = 1;
  bool operator==(const Quat&) const = default;
};

/// Linear, with straight alpha.
struct Color {
  float r = 1, g = 1, b = 1, a = 1;
  bool operator==(const Color&) const = default;
};

/// Scales, then rotates, then moves.
struct Transform {
  Vec3 position{};
  Quat rotation{};
  Vec3 scale{1, 1, 1};
  bool operator==(const Transform&) const = default;
};

/// An affine transform as three rows, each ending in its translation: a shader's `float3x4`.
struct alignas(16) Matrix {
  float rows[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

  /// Columns 0 to 2 are the axes, and 3 is the position.
  constexpr Vec3 column(int i) const { return {rows[0][i], rows[1][i], rows[2][i]}; }
  constexpr Vec3 position() const { return column(3); }
  bool operator==(const Matrix&) const = default;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator*(Vec2 v, float k) { return {v.x * k, v.y * k}; }
constexpr float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 v) { return {-v.x, -v.y, -v.z}; }
constexpr Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
constexpr Vec3 operator*(Vec3 v, float k) { return {v.x * k, v.y * k, v.z * k}; }
constexpr Vec3 operator/(Vec3 v, float k) { return {v.x / k, v.y / k, v.z / k}; }
constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, Vec3 b) { return a = a - b; }
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float length(Vec3 v) { return std::sqrt(dot(v, v)); }
inline float distance(Vec3 a, Vec3 b) { return length(a - b); }
/// `fallback` stands in for a vector too short to have a direction.
inline Vec3 normalize(Vec3 v, Vec3 fallback = {}) {
  const float size = length(v);
  return size > 1e-18F ? v / size : fallback;
}
/// Some unit vector at right angles to `v`.
ANIMKILN_API Vec3 perpendicular(Vec3 v);
/// The point nearest to `point` on the endless line through `a` and `b`.
ANIMKILN_API Vec3 nearest_on_line(Vec3 a, Vec3 b, Vec3 point);
ANIMKILN_API Vec3 nearest_on_segment(Vec3 a, Vec3 b, Vec3 point);

constexpr Color operator+(Color a, Color b) { return {a.r + b.r, a.g + b.g, a.b + b.b, a.a + b.a}; }
constexpr Color operator-(Color a, Color b) { return {a.r - b.r, a.g - b.g, a.b - b.b, a.a - b.a}; }
constexpr Color operator*(Color a, Color b) { return {a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a}; }
constexpr Color operator*(Color c, float k) { return {c.r * k, c.g * k, c.b * k, c.a * k}; }

/// Exact at both ends, and not clamped.
constexpr float lerp(float a, float b, float t) { return a * (1 - t) + b * t; }
constexpr Vec2 lerp(Vec2 a, Vec2 b, float t) { return a * (1 - t) + b * t; }
constexpr Vec3 lerp(Vec3 a, Vec3 b, float t) { return a * (1 - t) + b * t; }
constexpr Color lerp(Color a, Color b, float t) { return a * (1 - t) + b * t; }

/// Applies `b`, then `a`.
constexpr Quat operator*(Quat a, Quat b) {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
constexpr float dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
constexpr Quat inverse(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }
constexpr Vec3 rotate(Quat q, Vec3 v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = cross(axis, v) * 2;
  return v + twice * q.w + cross(axis, twice);
}
/// A zero quaternion becomes no rotation.
ANIMKILN_API Quat normalize(Quat q);
/// Both take the short arc. `slerp` keeps a steady speed.
ANIMKILN_API Quat nlerp(Quat a, Quat b, float t);
ANIMKILN_API Quat slerp(Quat a, Quat b, float t);
/// The axis need not be of unit length.
ANIMKILN_API Quat from_axis_angle(Vec3 axis, float angle);
/// Turns about X, then Y, then Z.
ANIMKILN_API Quat from_euler(Vec3 angles);
ANIMKILN_API Vec3 to_euler(Quat q);
/// The shortest arc from one direction to another.
ANIMKILN_API Quat rotation_between(Vec3 from, Vec3 to);
/// Turns +Z to `forward`, with +Y as near to `up` as it can be.
ANIMKILN_API Quat look_rotation(Vec3 forward, Vec3 up = {0, 1, 0});
/// From 0 to pi.
ANIMKILN_API float angle_between(Quat a, Quat b);

/// Applies `b`, then `a`.
ANIMKILN_API Matrix operator*(const Matrix& a, const Matrix& b);
constexpr Vec3 transform_vector(const Matrix& m, Vec3 v) {
  return m.column(0) * v.x + m.column(1) * v.y + m.column(2) * v.z;
}
constexpr Vec3 transform_point(const Matrix& m, Vec3 p) {
  return transform_vector(m, p) + m.position();
}
/// A matrix that flattens space has no inverse, and gives one that only undoes its translation.
ANIMKILN_API Matrix inverse(const Matrix& m);
ANIMKILN_API Matrix to_matrix(const Transform& transform);
/// Drops shear. A mirror comes out as a negative X scale.
ANIMKILN_API Transform to_transform(const Matrix& m);

inline bool is_finite(Vec2 v) { return std::isfinite(v.x) && std::isfinite(v.y); }
inline bool is_finite(Vec3 v) { return is_finite(Vec2{v.x, v.y}) && std::isfinite(v.z); }
inline bool is_finite(Quat q) { return is_finite(Vec3{q.x, q.y, q.z}) && std::isfinite(q.w); }
inline bool is_finite(Color c) { return is_finite(Vec3{c.r, c.g, c.b}) && std::isfinite(c.a); }
ANIMKILN_API bool is_finite(const Transform& transform);
ANIMKILN_API bool is_finite(const Matrix& m);

/// Whether two values lie within a distance, or for rotations an angle, of each other.
ANIMKILN_API bool approximately(float a, float b, float within = 1e-5F);
ANIMKILN_API bool approximately(Vec2 a, Vec2 b, float within = 1e-5F);
ANIMKILN_API bool approximately(Vec3 a, Vec3 b, float within = 1e-5F);
ANIMKILN_API bool approximately(Quat a, Quat b, float within = 1e-5F);
ANIMKILN_API bool approximately(Color a, Color b, float within = 1e-5F);

}  // namespace animkiln
