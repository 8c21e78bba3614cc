#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace animkiln::importers::fbx {

/// Cuts polygons, concave ones too, into triangles that keep their winding.
class Triangulator {
 public:
  /// Three indices into `corners` for each triangle, valid until the next call. A polygon that
  /// crosses itself still gives two fewer triangles than it has corners.
  std::span<const std::uint32_t> cut(std::span<const glm::dvec3> corners);

  /// Whether polygons of many thousands of concave corners have used up the time allowed, so that
  /// the rest were cut as if they were convex.
  bool gave_up() const { return tests_left_ <= 0; }

 private:
  struct Corner {
    double x = 0, y = 0;
    std::uint32_t previous = 0, next = 0;
    bool clipped = false;
  };

  void flatten(std::span<const glm::dvec3> corners);
  bool is_convex(const Corner& corner) const;
  bool is_ear(const Corner& corner);
  bool can_clip(const Corner& corner, std::size_t fruitless_laps);

  std::vector<Corner> ring_;
  std::vector<std::uint32_t> concave_;
  std::vector<std::uint32_t> triangles_;
  std::int64_t tests_left_ = 500'000'000;
};

}  // namespace animkiln::importers::fbx
