#include "surface.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hero {
namespace {

using namespace animkiln;

/// `around` counts sides, from the front toward +X.
Vec3 on_ring(const Ring& ring, float around, const LoftOptions& options) {
  const float angle = 2 * pi * around / static_cast<float>(options.sides);
  const float x = std::sin(angle), z = std::cos(angle);
  const float reach = lerp(1, 1 / std::max(std::abs(x), std::abs(z)), options.boxiness);
  return {x * reach * ring.half_width, ring.y, z * reach * ring.half_depth + ring.z};
}

Vec3 normal_at(const std::vector<Ring>& rings, std::size_t row, float around,
               const LoftOptions& options) {
  if (rings[row].half_width == 0) return {0, row == 0 ? -1.0F : 1.0F, 0};
  const auto point = [&](std::size_t at, float by) {
    return on_ring(rings[at], around + by, options);
  };
  const Vec3 here = point(row, 0);
  const Vec3 upward = normalize(point(std::min(row + 1, rings.size() - 1), 0) - here) +
                      normalize(here - point(row == 0 ? 0 : row - 1, 0));
  return normalize(cross(point(row, 0.5F) - point(row, -0.5F), upward), {0, 1, 0});
}

}  // namespace

Binding rigid(JointIndex joint) {
  return [joint](Vec3) { return Influences{{joint}, {1}}; };
}

Binding along(float Vec3::* axis, std::vector<Station> stations) {
  return [axis, stations = std::move(stations)](Vec3 point) {
    std::size_t next = 1;
    while (next + 1 < stations.size() && stations[next].at < point.*axis) ++next;
    const Station from = stations[next - 1], to = stations[next];
    const float t = std::clamp((point.*axis - from.at) / (to.at - from.at), 0.0F, 1.0F);
    if (from.joint == to.joint) return Influences{{to.joint}, {1}};
    return Influences{{from.joint, to.joint}, {1 - t, t}};
  };
}

void Surface::loft(const std::vector<Ring>& rings, const Binding& binding,
                   const LoftOptions& options) {
  const Quat rotation = from_euler(options.turn * radians(1));
  // A facet has both of its edges to itself.
  const int per_side = options.faceted ? 2 : 1, columns = options.sides * per_side;
  const int first = static_cast<int>(positions.size());
  for (std::size_t row = 0; row < rings.size(); ++row) {
    for (int column = 0; column < columns; ++column) {
      const int side = column / per_side, edge = side + column % per_side;
      const float facing = static_cast<float>(side) + (options.faceted ? 0.5F : 0);
      const Vec3 point = on_ring(rings[row], static_cast<float>(edge), options);
      positions.push_back(options.position + rotate(rotation, point));
      normals.push_back(rotate(rotation, normal_at(rings, row, facing, options)));
      influences.push_back(binding(positions.back()));
    }
  }
  const auto triangle = [&](int a, int b, int c) {
    for (const int corner : {a, b, c}) indices.push_back(static_cast<std::uint16_t>(corner));
  };
  for (std::size_t row = 0; row + 1 < rings.size(); ++row) {
    const int start = first + static_cast<int>(row) * columns;
    for (int column = 0; column < columns; column += per_side) {
      const int a = start + column, b = start + (column + 1) % columns;
      if (rings[row].half_width > 0) triangle(a, b, b + columns);
      if (rings[row + 1].half_width > 0) triangle(a, b + columns, a + columns);
    }
  }
}

void Surface::ball(Vec3 radii, const Binding& binding, const LoftOptions& options) {
  const int bands = options.sides / 2 + 1;
  std::vector<Ring> rings;
  for (int band = 0; band <= bands; ++band) {
    const float angle = pi * static_cast<float>(band) / static_cast<float>(bands);
    const float girth = band == bands ? 0 : std::sin(angle);
    rings.push_back({-radii.y * std::cos(angle), radii.x * girth, radii.z * girth});
  }
  loft(rings, binding, options);
}

}  // namespace hero
