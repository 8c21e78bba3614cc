#include "importers/gltf/primitive.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "importers/gltf/draco.h"

namespace animkiln::importers::gltf {
namespace {

enum Mode : std::size_t { triangles = 4, triangle_strip = 5, triangle_fan = 6 };

Vec3 vec3_at(const std::vector<float>& numbers, std::size_t vertex) {
  if (numbers.empty()) return {};
  return {numbers[3 * vertex], numbers[3 * vertex + 1], numbers[3 * vertex + 2]};
}

std::vector<Vec3> to_vec3s(const std::vector<float>& numbers) {
  std::vector<Vec3> vectors(numbers.size() / 3);
  for (std::size_t i = 0; i < vectors.size(); ++i) vectors[i] = vec3_at(numbers, i);
  return vectors;
}

/// Leaves out the triangles without area that join the runs of a strip.
std::vector<std::uint32_t> unroll(const std::vector<std::uint32_t>& run, bool is_fan) {
  std::vector<std::uint32_t> list;
  for (std::size_t i = 0; i + 2 < run.size(); ++i) {
    const std::size_t swap = is_fan ? 0 : i % 2;
    const std::uint32_t a = run[is_fan ? 0 : i], b = run[i + 1 + swap], c = run[i + 2 - swap];
    if (a != b && b != c && a != c) list.insert(list.end(), {a, b, c});
  }
  return list;
}

class PrimitiveReader {
 public:
  PrimitiveReader(Document& document, Accessors& accessors, const Json& json,
                  const std::string& subject)
      : document_(document),
        accessors_(accessors),
        json_(json),
        subject_(subject),
        draco_json_(json["extensions"]["KHR_draco_mesh_compression"]) {}

  source::Mesh read(bool has_skin) {
    const std::size_t mode = json_["mode"].size(triangles);
    if (mode > triangle_fan) json_["mode"].fail("damaged-file", "is not a primitive mode");
    if (mode < triangles) json_.fail(undecodable, "has points or lines, not triangles");
    if (!json_["attributes"]["POSITION"]) json_.fail(undecodable, "has no positions");
    if (draco_json_) {
      draco_ =
          decode_draco(draco_json_, accessors_.buffers().view(draco_json_["bufferView"]).bytes);
      document_.spend(draco_json_, (1 << 14) + draco_.indices.size() * sizeof(std::uint32_t));
    }
    mesh_.positions = to_vec3s(finite_attribute("POSITION", 3));
    if (mesh_.positions.empty()) json_.fail(undecodable, "has no vertices");
    read_triangles(mode);
    read_normals();
    document_.tolerate(subject_, "the mesh has no texture coordinates", [&] {
      const std::vector<float> uvs = attribute("TEXCOORD_0", 2);
      for (std::size_t i = 0; i < uvs.size(); i += 2) mesh_.uvs.push_back({uvs[i], uvs[i + 1]});
    });
    read_colors_and_tangents();
    if (has_skin) {
      read_weights();
    } else {
      document_.tolerate(subject_, "the weights, which no skin uses, are left out",
                         [&] { read_weights(); });
    }
    int morph = 0;
    for (const Json& target : json_["targets"].items()) read_morph_target(target, morph++);
    return std::move(mesh_);
  }

 private:
  void check_count(const Json& reference, std::size_t count) const {
    if (mesh_.positions.empty() || count == mesh_.positions.size()) return;
    reference.fail("damaged-file",
                   fmt::format("has {} elements for {} vertices", count, mesh_.positions.size()));
  }

  std::vector<float> for_each_vertex(const Json& reference, std::size_t width) {
    if (!reference) return {};
    check_count(reference, accessors_[reference]["count"].size());
    return accessors_.unchecked_floats(reference, width);
  }

  /// Empty if the primitive lacks it.
  std::vector<float> attribute(const char* name, std::size_t width) {
    const Json reference = json_["attributes"][name];
    const Json draco_id = draco_json_["attributes"][name];
    if (!reference || !draco_id) return for_each_vertex(reference, width);
    const auto found = draco_.attributes.find(draco_id.size());
    if (found == draco_.attributes.end() || found->second.size() != draco_.vertex_count * width) {
      draco_id.fail(undecodable, "is not in the Draco data");
    }
    check_count(reference, draco_.vertex_count);
    document_.spend(reference, found->second.size() * sizeof(float));
    std::vector<float> values = found->second;
    normalize_floats(accessors_[reference], values);
    return values;
  }

  std::vector<float> finite_attribute(const char* name, std::size_t width) {
    std::vector<float> values = attribute(name, width);
    if (!values.empty()) require_finite(accessors_[json_["attributes"][name]], values);
    return values;
  }

  /// The writer works out the normals that are missing or not finite.
  void read_normals() {
    document_.tolerate(subject_, "normals are worked out from the triangles", [&] {
      const std::vector<float> numbers = attribute("NORMAL", 3);
      mesh_.normals = to_vec3s(numbers);
      if (!numbers.empty()) require_finite(accessors_[json_["attributes"]["NORMAL"]], numbers);
    });
  }

  /// If they are damaged, the mesh does without them.
  void read_colors_and_tangents() {
    try {
      const Json colors = json_["attributes"]["COLOR_0"];
      const std::size_t width = colors && accessors_[colors]["type"].string() == "VEC3" ? 3 : 4;
      const std::vector<float> rgba = finite_attribute("COLOR_0", width);
      for (std::size_t i = 0; i < rgba.size(); i += width)
        mesh_.colors.push_back({rgba[i], rgba[i + 1], rgba[i + 2], width == 4 ? rgba[i + 3] : 1});
      const std::vector<float> xyzw = attribute("TANGENT", 4);
      for (std::size_t i = 0; i < xyzw.size(); i += 4)
        mesh_.tangents.emplace_back(xyzw[i], xyzw[i + 1], xyzw[i + 2], xyzw[i + 3]);
    } catch (const Refusal& refusal) {
      if (!document_.context().images) return;
      document_.tolerate(subject_, "its colours or tangents are left out", [&] { throw refusal; });
    }
  }

  void read_triangles(std::size_t mode) {
    std::vector<std::uint32_t>& indices = mesh_.indices;
    const std::size_t vertex_count = mesh_.positions.size();
    if (draco_json_) {
      indices = std::move(draco_.indices);
    } else if (json_["indices"]) {
      indices = accessors_.indices(json_["indices"]);
    } else {
      document_.spend(json_, vertex_count * sizeof(std::uint32_t));
      indices.resize(vertex_count);
      std::iota(indices.begin(), indices.end(), 0);
    }
    for (const std::uint32_t index : indices) {
      if (index < vertex_count) continue;
      json_.fail("index-out-of-range", fmt::format("has the index {}, out of range for {} vertices",
                                                   index, vertex_count));
    }
    if (mode != triangles && !draco_json_) {
      document_.spend(json_, indices.size() * 3 * sizeof(std::uint32_t));
      indices = unroll(indices, mode == triangle_fan);
    }
    indices.resize(indices.size() / 3 * 3);
    if (indices.empty()) json_.fail(undecodable, "has no triangles");
  }

  void read_weights() {
    const Json attributes = json_["attributes"];
    std::size_t sets = 0;
    while (attributes[fmt::format("JOINTS_{}", sets).c_str()]) ++sets;
    const std::size_t slots = mesh_.positions.size() * 4 * sets;
    document_.spend(json_, slots * (sizeof(std::uint16_t) + sizeof(float)));
    mesh_.influences = static_cast<int>(4 * sets);
    mesh_.bones.resize(slots);
    mesh_.weights.resize(slots);
    const auto read_set = [&](std::size_t set) {
      const std::vector<float> bones = finite_attribute(fmt::format("JOINTS_{}", set).c_str(), 4);
      const std::vector<float> weights =
          finite_attribute(fmt::format("WEIGHTS_{}", set).c_str(), 4);
      if (weights.empty()) attributes.fail("damaged-file", fmt::format("lacks WEIGHTS_{}", set));
      for (std::size_t i = 0; i < bones.size(); ++i) {
        if (weights[i] == 0) continue;  // exporters leave anything in an unused slot
        const std::size_t slot = (i / 4 * sets + set) * 4 + i % 4;
        mesh_.bones[slot] =
            bones[i] >= 0 && bones[i] < 0xFFFF ? static_cast<std::uint16_t>(bones[i]) : 0xFFFF;
        mesh_.weights[slot] = weights[i];
      }
      document_.refund((bones.size() + weights.size()) * sizeof(float));
    };
    if (sets > 0) read_set(0);
    for (std::size_t set = 1; set < sets; ++set) {
      document_.tolerate(subject_, "that set of weights is left out", [&] { read_set(set); });
    }
  }

  void read_morph_target(const Json& json, int morph) {
    const std::vector<float> positions = for_each_vertex(json["POSITION"], 3);
    if (!positions.empty()) require_finite(accessors_[json["POSITION"]], positions);
    std::vector<float> normals;
    if (!mesh_.normals.empty()) {
      document_.tolerate(subject_, "the morph target leaves the normals as they are",
                         [&] { normals = for_each_vertex(json["NORMAL"], 3); });
    }
    source::MorphTarget target{.morph = morph};
    for (std::uint32_t vertex = 0; vertex < std::max(positions.size(), normals.size()) / 3;
         ++vertex) {
      const Vec3 position = vec3_at(positions, vertex), normal = vec3_at(normals, vertex);
      if (position == Vec3{} && normal == Vec3{}) continue;
      target.vertices.push_back(vertex);
      target.position_offsets.push_back(position);
      if (!normals.empty()) target.normal_offsets.push_back(normal);
    }
    // Only the moved vertices are kept. The small remainder pays for the time.
    document_.refund((positions.size() + normals.size()) * sizeof(float) / 16 * 15);
    document_.spend(json, target.vertices.size() * (sizeof(std::uint32_t) + 2 * sizeof(Vec3)));
    if (!target.vertices.empty()) mesh_.morph_targets.push_back(std::move(target));
  }

  Document& document_;
  Accessors& accessors_;
  Json json_;
  const std::string& subject_;
  Json draco_json_;
  DracoMesh draco_;
  source::Mesh mesh_;
};

}  // namespace

source::Mesh read_primitive(Document& document, Accessors& accessors, const Json& primitive,
                            bool has_skin, const std::string& subject) {
  return PrimitiveReader(document, accessors, primitive, subject).read(has_skin);
}

}  // namespace animkiln::importers::gltf
