#pragma once

#include <animkiln/model.h>

#include <cstdint>
#include <span>

// A model's springs, as its bundle stores them.
namespace animkiln::detail {

inline constexpr std::uint16_t no_spring = 0xFFFF;
inline constexpr std::size_t max_spring_colliders = 4096;

struct SpringBone {
  std::uint16_t joint = 0;  ///< The one that it turns. Bones are sorted by it.
  std::uint16_t tail_joint = 0;
  std::uint16_t parent = no_spring;  ///< The nearest bone above it.
  std::uint16_t space = 0;           ///< Where its inertia lives: 0 for the world, or 1 + a centre.
  Vec3 tail_offset;                  ///< In the tail joint's space.
  Vec3 gravity;                      ///< Along the world's axes.
  float stiffness = 1;
  float drag = 0.4F;
  float radius = 0;
  std::uint32_t first_collider = 0;  ///< In `collider_lists`.
  std::uint32_t collider_count = 0;
};

/// One that bones of several spaces use is stored for each.
struct SpringCollider {
  enum class Shape : std::uint32_t { capsule, inside_capsule, plane };

  std::uint16_t joint = 0;
  std::uint16_t space = 0;
  Shape shape = Shape::capsule;
  Vec3 a;  ///< In the joint's space. A sphere has both ends at one point.
  Vec3 b;  ///< For a plane, its normal.
  float radius = 0;
};

struct SpringRig {
  explicit SpringRig(const Model& model);

  std::span<const SpringBone> bones;
  std::span<const SpringCollider> colliders;
  std::span<const std::uint16_t> collider_lists;
  std::span<const std::uint16_t> centers;  ///< Joints.

  bool is_valid(const Model& model) const;
};

}  // namespace animkiln::detail
