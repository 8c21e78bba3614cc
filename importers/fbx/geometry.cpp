#include "importers/fbx/geometry.h"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <map>

namespace animkiln::importers::fbx {
namespace {

/// One corner of one polygon.
struct Corner {
  std::size_t polygon = 0, index = 0, point = 0;
};

/// Normals, colours, material slots or the like, however the file spreads them over the mesh.
class VertexAttribute {
 public:
  VertexAttribute(Document::Loan& loan, const Record& layer, std::string_view values,
                  std::string_view indices, std::size_t width)
      : values_(loan.numbers(layer[values])), width_(width) {
    const std::string_view mapping = layer["MappingInformationType"].string();
    if (mapping == "ByPolygon") by_ = &Corner::polygon;
    if (mapping == "ByVertice" || mapping == "ByVertex" || mapping == "ByControlPoint") {
      by_ = &Corner::point;
    }
    if (mapping == "AllSame") by_ = nullptr;
    if (mapping == "ByEdge" || mapping == "NoMappingInformation") values_.clear();
    if (layer["ReferenceInformationType"].string() != "Direct") {
      indices_ = loan.numbers(layer[indices]);
    }
  }

  bool empty() const { return values_.size() < width_; }

  /// Zero where the file gives nothing, as it does for a polygon that was never unwrapped.
  glm::dvec4 at(const Corner& corner) const {
    glm::dvec4 value(0);
    std::size_t index = by_ == nullptr ? 0 : corner.*by_;
    const std::size_t count = values_.size() / width_;
    if (!indices_.empty()) {
      if (index >= indices_.size() || !is_index(indices_[index], count)) return value;
      index = static_cast<std::size_t>(indices_[index]);
    }
    for (std::size_t i = 0; i < width_ && index < count; ++i) {
      value[static_cast<int>(i)] = values_[index * width_ + i];
    }
    return value;
  }

 private:
  std::vector<double> values_, indices_;
  std::size_t width_;
  std::size_t Corner::* by_ = &Corner::index;
};

/// Corners that agree in all of this are one vertex.
struct Vertex {
  std::uint32_t point = 0;
  Vec3 normal;
  Vec2 uv;
  glm::vec4 color{0};
  glm::vec4 tangent{0};
};

class SurfaceReader {
 public:
  SurfaceReader(Document& document, const Record& geometry, const glm::dmat4& transform)
      : document_(document),
        loan_(document),
        points_(loan_.numbers(geometry["Vertices"])),
        corners_(loan_.numbers(geometry["PolygonVertexIndex"])),
        normals_(loan_, geometry["LayerElementNormal"], "Normals", "NormalsIndex", 3),
        uvs_(loan_, geometry["LayerElementUV"], "UV", "UVIndex", 2),
        colors_(loan_, geometry["LayerElementColor"], "Colors", "ColorIndex", 4),
        tangents_(loan_, geometry["LayerElementTangent"], "Tangents", "TangentsIndex", 3),
        binormals_(loan_, geometry["LayerElementBinormal"], "Binormals", "BinormalsIndex", 3),
        materials_(loan_, geometry["LayerElementMaterial"], "Materials", "MaterialsIndex", 1),
        surface_{points_.size() / 3, transform},
        normal_transform_(surface_.normal_transform()),
        mirrored_(glm::determinant(glm::dmat3(transform)) < 0) {}

  bool check_indices(Diagnostics& diagnostics, const Place& place) const {
    for (const double stored : corners_) {
      if (is_index(point_of(stored), surface_.point_count)) continue;
      diagnostics.error("index-out-of-range", place,
                        fmt::format("a polygon uses vertex {}, out of range: the mesh has {}",
                                    point_of(stored), surface_.point_count),
                        "Clean up the mesh, and export it again.");
      return false;
    }
    return true;
  }

  Surface read(std::size_t material_count, Triangulator& triangulator) {
    document_.spend(corners_.size(), 3 * sizeof(std::uint32_t));
    std::vector<Corner> polygon;
    std::size_t polygons = 0;
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      loan_.spend(polygon.size() < 2 ? 1 : 4, sizeof(Vertex));  // Each later one adds a triangle.
      polygon.push_back({polygons, i, static_cast<std::size_t>(point_of(corners_[i]))});
      if (corners_[i] >= 0 && i + 1 < corners_.size()) continue;
      add_polygon(polygon, material_count, triangulator);
      polygon.clear();
      ++polygons;
    }
    for (const auto& [slot, vertices] : vertices_of_slot_) add_part(slot, vertices);
    return std::move(surface_);
  }

 private:
  /// A polygon's last index is stored as its complement.
  static double point_of(double stored) { return stored < 0 ? -1 - stored : stored; }

  void add_polygon(const std::vector<Corner>& polygon, std::size_t material_count,
                   Triangulator& triangulator) {
    if (polygon.size() < 3) return;
    if (polygon.size() > outline_.capacity()) loan_.spend(polygon.size(), 4 * sizeof(Corner));
    outline_.clear();
    for (const Corner& corner : polygon) outline_.push_back(triple(points_, corner.point));
    const double slot = materials_.at(polygon.front()).x;
    std::vector<Vertex>& vertices =
        vertices_of_slot_[is_index(slot, material_count) ? static_cast<std::size_t>(slot) : 0];
    const auto triangles = triangulator.cut(outline_);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      const Corner& corner = polygon[triangles[mirrored_ ? triangles.size() - 1 - i : i]];
      const Vec3 normal = source::to_runtime(normal_transform_ * glm::dvec3(normals_.at(corner)));
      const Vec3 uv = source::to_runtime(glm::dvec3(uvs_.at(corner)));
      vertices.push_back({static_cast<std::uint32_t>(corner.point),
                          normalize(normal),
                          {uv.x, 1 - uv.y},
                          colors_.at(corner),
                          tangent_at(corner, normal)});
    }
  }

  glm::vec4 tangent_at(const Corner& corner, Vec3 normal) const {
    const auto along = [&](const VertexAttribute& layer) {
      return normalize(
          source::to_runtime(glm::dmat3(surface_.transform) * glm::dvec3(layer.at(corner))));
    };
    const Vec3 tangent = along(tangents_);
    return {tangent.x, tangent.y, tangent.z,
            dot(cross(normal, tangent), along(binormals_)) < 0 ? -1 : 1};
  }

  void add_part(std::size_t slot, const std::vector<Vertex>& corners) {
    Part& part = surface_.parts.emplace_back(Part{slot});
    source::Mesh& mesh = part.mesh;
    mesh.indices.resize(corners.size());
    const std::size_t count =
        meshopt_generateVertexRemap(mesh.indices.data(), nullptr, corners.size(), corners.data(),
                                    corners.size(), sizeof(Vertex));
    document_.spend(count, sizeof(Vertex) + sizeof(Vec3));
    part.point_of_vertex.resize(count);
    mesh.positions.resize(count);
    mesh.normals.resize(normals_.empty() ? 0 : count);
    mesh.colors.resize(colors_.empty() ? 0 : count);
    mesh.tangents.resize(tangents_.empty() ? 0 : count);
    mesh.uvs.resize(uvs_.empty() ? 0 : count);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vertex& corner = corners[i];
      const std::uint32_t vertex = mesh.indices[i];
      const glm::dvec3 position = surface_.transform * glm::dvec4(triple(points_, corner.point), 1);
      part.point_of_vertex[vertex] = corner.point;
      mesh.positions[vertex] = source::to_runtime(position);
      if (!normals_.empty()) mesh.normals[vertex] = corner.normal;
      if (!uvs_.empty()) mesh.uvs[vertex] = corner.uv;
      if (!colors_.empty())
        mesh.colors[vertex] = {corner.color.r, corner.color.g, corner.color.b, corner.color.a};
      if (!tangents_.empty()) mesh.tangents[vertex] = corner.tangent;
    }
  }

  Document& document_;
  Document::Loan loan_;
  const std::vector<double> points_, corners_;
  const VertexAttribute normals_, uvs_, colors_, tangents_, binormals_, materials_;
  Surface surface_;
  const glm::dmat3 normal_transform_;
  const bool mirrored_;
  std::vector<glm::dvec3> outline_;
  std::map<std::size_t, std::vector<Vertex>> vertices_of_slot_;
};

}  // namespace

glm::dmat3 Surface::normal_transform() const {
  const glm::dmat3 linear(transform);
  const double volume = std::abs(glm::determinant(linear));
  // Scaled so that it changes the length of a normal little, and not at all for an even scale.
  return volume > 0 ? glm::transpose(glm::inverse(linear)) * std::cbrt(volume) : glm::dmat3(1);
}

Surface read_surface(Scene& scene, const Object& geometry, const glm::dmat4& transform,
                     std::size_t material_count, Triangulator& triangulator, const Place& place) {
  SurfaceReader reader(scene.document, *geometry.record, transform);
  if (!reader.check_indices(scene.diagnostics, place)) return {};
  const bool had_given_up = triangulator.gave_up();
  Surface surface = reader.read(material_count, triangulator);
  if (triangulator.gave_up() && !had_given_up) {
    scene.diagnostics.warning(
        "unsupported-geometry", place,
        "its concave polygons have too many corners, and may be filled wrongly",
        "Triangulate the mesh when exporting.");
  }
  return surface;
}

}  // namespace animkiln::importers::fbx
