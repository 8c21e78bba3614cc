#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "rig.h"

namespace hero {

struct Influences {
  std::array<JointIndex, 4> joints{};
  std::array<float, 4> weights{};
};

/// Which joints move the vertex that rests at a point.
using Binding = std::function<Influences(Vec3)>;

Binding rigid(JointIndex joint);

struct Station {
  float at;
  JointIndex joint;
};

/// Hands a vertex from one joint to the next along an axis. Stations are in rising order.
Binding along(float Vec3::* axis, std::vector<Station> stations);

/// An oval cross-section at a height. One without width closes the shape.
struct Ring {
  float y, half_width, half_depth;
  float z = 0;
};

struct LoftOptions {
  Vec3 position;
  Vec3 turn;  ///< Euler angles, in degrees.
  int sides = 12;
  float boxiness = 0;    ///< From an oval at 0 toward a rectangle at 1.
  bool faceted = false;  ///< Keeps the edges that run along the shape sharp.
};

/// The triangles of one material.
struct Surface {
  std::string material;
  Color color;
  float metallic = 0;
  std::vector<Vec3> positions, normals;
  std::vector<Influences> influences;
  std::vector<std::uint16_t> indices;

  /// Stretches a skin over rings, which go upward.
  void loft(const std::vector<Ring>& rings, const Binding& binding,
            const LoftOptions& options = {});
  void ball(Vec3 radii, const Binding& binding, const LoftOptions& options);
};

}  // namespace hero
