#pragma once

#include <cstdint>
#include <vector>

#include "importers/fbx/scene.h"
#include "importers/fbx/triangulate.h"
#include "importers/source/model.h"

namespace animkiln::importers::fbx {

/// The triangles of one material.
struct Part {
  std::size_t material_slot = 0;
  source::Mesh mesh;  ///< Its positions, normals, texture coordinates and indices.
  /// Skins and shapes refer to control points, each of which may have become several vertices.
  std::vector<std::uint32_t> point_of_vertex;
};

struct Surface {
  std::size_t point_count = 0;
  glm::dmat4 transform{1};  ///< From the file's control points to the vertices.
  std::vector<Part> parts;

  glm::dmat3 normal_transform() const;
};

/// Reports an index that is out of range at `place`, and then gives no parts. Slots from
/// `material_count` on count as slot 0.
Surface read_surface(Scene& scene, const Object& geometry, const glm::dmat4& transform,
                     std::size_t material_count, Triangulator& triangulator, const Place& place);

inline glm::dvec3 triple(const std::vector<double>& numbers, std::size_t index) {
  return {numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]};
}

/// Also false for NaN.
inline bool is_index(double index, std::size_t count) {
  return index >= 0 && index < static_cast<double>(count);
}

}  // namespace animkiln::importers::fbx
