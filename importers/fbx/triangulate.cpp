#include "importers/fbx/triangulate.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

namespace animkiln::importers::fbx {
namespace {

/// Positive if the way from `a` through `b` to `c` turns left.
template <class Point>
double turn(const Point& a, const Point& b, const Point& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

/// Projects along the axis nearest the normal, so that the polygon runs anticlockwise.
void Triangulator::flatten(std::span<const glm::dvec3> corners) {
  glm::dvec3 normal(0);
  for (std::size_t i = 2; i < corners.size(); ++i) {
    normal += glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  }
  const glm::dvec3 size = glm::abs(normal);
  const int axis = size.x > size.y && size.x > size.z ? 0 : (size.y > size.z ? 1 : 2);
  const double flip = normal[axis] < 0 ? -1 : 1;

  const auto count = static_cast<std::uint32_t>(corners.size());
  ring_.clear();
  for (std::uint32_t i = 0; i < count; ++i) {
    ring_.push_back({corners[i][(axis + 1) % 3], corners[i][(axis + 2) % 3] * flip,
                     (i + count - 1) % count, (i + 1) % count});
  }
  concave_.clear();
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!is_convex(ring_[i])) concave_.push_back(i);
  }
  std::sort(concave_.begin(), concave_.end(),
            [&](std::uint32_t a, std::uint32_t b) { return ring_[a].x < ring_[b].x; });
}

bool Triangulator::is_convex(const Corner& corner) const {
  return turn(ring_[corner.previous], corner, ring_[corner.next]) > 0;
}

bool Triangulator::is_ear(const Corner& corner) {
  const Corner& b = corner;
  const Corner& a = ring_[b.previous];
  const Corner& c = ring_[b.next];
  if (!is_convex(b)) return false;
  const auto [left, right] = std::minmax({a.x, b.x, c.x});
  auto other = std::lower_bound(concave_.begin(), concave_.end(), left,
                                [&](std::uint32_t index, double x) { return ring_[index].x < x; });
  for (; other != concave_.end() && ring_[*other].x <= right; ++other) {
    --tests_left_;
    const Corner& p = ring_[*other];
    const auto is_at = [&](const Corner& q) { return p.x == q.x && p.y == q.y; };
    if (p.clipped || is_at(a) || is_at(b) || is_at(c)) continue;
    if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0) return false;
  }
  return true;
}

/// Each fruitless lap lowers the bar: to a corner without area, to any convex one, to any at all.
bool Triangulator::can_clip(const Corner& corner, std::size_t fruitless_laps) {
  if (fruitless_laps == 0) return is_ear(corner);
  if (fruitless_laps == 1) return turn(ring_[corner.previous], corner, ring_[corner.next]) == 0;
  return fruitless_laps > 2 || is_convex(corner);
}

std::span<const std::uint32_t> Triangulator::cut(std::span<const glm::dvec3> corners) {
  triangles_.clear();
  if (corners.size() < 3) return {};
  flatten(corners);
  std::uint32_t at = 1;
  std::size_t passed = 0;
  for (std::size_t left = corners.size(); left >= 3;) {
    Corner& corner = ring_[at];
    if (left == 3 || gave_up() || can_clip(corner, passed / left)) {
      triangles_.insert(triangles_.end(), {corner.previous, at, corner.next});
      ring_[corner.previous].next = corner.next;
      ring_[corner.next].previous = corner.previous;
      corner.clipped = true;
      passed = 0;
      --left;
      at = ring_[corner.next].next;  // Going on two corners later avoids a fan of slivers.
    } else {
      ++passed;
      --tests_left_;
      at = corner.next;
    }
  }
  return triangles_;
}

}  // namespace animkiln::importers::fbx
