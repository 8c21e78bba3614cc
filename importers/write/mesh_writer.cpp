#include <animkiln/mesh.h>
#include <meshoptimizer.h>

#include <algorithm>

#include "importers/write/compact_vertices.h"
#include "importers/write/model_writer.h"
#include "runtime/src/bundle/flat.h"
#include "runtime/src/pose/vertex_run.h"
#include "schemas/mesh_generated.h"

namespace animkiln::importers {
namespace {

using detail::write_structs;

/// The mesh's own, or where it has none that is usable, the mean of a vertex's faces by area.
std::vector<Vec3> unit_normals(const source::Mesh& mesh) {
  std::vector<Vec3> normals(mesh.positions.size());
  for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
    const auto corner = [&](std::size_t i) { return mesh.positions[mesh.indices[first + i]]; };
    const Vec3 face = cross(corner(1) - corner(0), corner(2) - corner(0));
    for (std::size_t i = 0; i < 3; ++i) normals[mesh.indices[first + i]] += face;
  }
  const auto unit = [](Vec3 normal, Vec3 fallback) {
    return is_finite(normal) ? normalize(normal, fallback) : fallback;
  };
  for (std::size_t i = 0; i < normals.size(); ++i) {
    normals[i] = unit(normals[i], {0, 1, 0});
    if (i < mesh.normals.size()) normals[i] = unit(mesh.normals[i], normals[i]);
  }
  return normals;
}

struct Influence {
  std::uint16_t bone = 0;
  float weight = 0;
};

/// Heaviest first, and summing to 1. A vertex without weights follows its first bone.
std::vector<Influence> influences_of(const source::Mesh& mesh, std::size_t vertex) {
  std::vector<Influence> found;
  double total = 0;
  const std::size_t first = vertex * mesh.influences;
  for (std::size_t i = first; i < first + mesh.influences; ++i) {
    if (!(mesh.weights[i] > 0)) continue;
    found.push_back({mesh.bones[i], mesh.weights[i]});
    total += mesh.weights[i];
  }
  if (found.empty()) return {{0, 1}};
  std::stable_sort(found.begin(), found.end(),
                   [](Influence a, Influence b) { return a.weight > b.weight; });
  for (Influence& influence : found)
    influence.weight = static_cast<float>(influence.weight / total);
  return found;
}

struct SkinWeights {
  std::size_t influences = 0;
  std::uint32_t bone_count = 0;
  std::vector<std::uint16_t> bones;
  std::vector<float> weights;

  explicit SkinWeights(const source::Mesh& mesh) {
    if (mesh.skin < 0) return;
    influences = 4;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      influences = std::max(influences, (influences_of(mesh, vertex).size() + 3) / 4 * 4);
    }
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      std::vector<Influence> padded = influences_of(mesh, vertex);
      padded.resize(influences, {padded.front().bone, 0});
      for (const Influence& influence : padded) {
        bones.push_back(influence.bone);
        weights.push_back(influence.weight);
        bone_count = std::max<std::uint32_t>(bone_count, influence.bone + 1);
      }
    }
  }
};

flatbuffers::Offset<schema::MorphTarget> write_target(flatbuffers::FlatBufferBuilder& builder,
                                                      const source::MorphTarget& target) {
  const auto vertices = builder.CreateVector(target.vertices);
  const auto positions = write_structs<schema::Vec3>(builder, target.position_offsets);
  const auto normals = write_structs<schema::Vec3>(builder, target.normal_offsets);
  return schema::CreateMorphTarget(builder, static_cast<std::uint16_t>(target.morph), vertices,
                                   positions, normals);
}

/// None if they would change nothing.
std::vector<float> vertex_colors(const source::Mesh& mesh) {
  std::vector<float> numbers;
  for (const Color color : mesh.colors) {
    const Color sound = is_finite(color) ? color : Color{};
    numbers.insert(numbers.end(), {sound.r, sound.g, sound.b, sound.a});
  }
  if (std::ranges::all_of(numbers, [](float number) { return number == 1; })) numbers.clear();
  return numbers;
}

std::vector<float> unit_tangents(const source::Mesh& mesh, std::span<const Vec3> normals) {
  std::vector<float> numbers;
  for (std::size_t i = 0; i < mesh.tangents.size(); ++i) {
    const glm::vec4 given = mesh.tangents[i];
    const Vec3 along{given.x, given.y, given.z};
    const Vec3 unit =
        normalize(std::isfinite(length(along)) ? along : Vec3{}, perpendicular(normals[i]));
    numbers.insert(numbers.end(), {unit.x, unit.y, unit.z, given.w < 0 ? -1.0F : 1.0F});
  }
  return numbers;
}

/// Triangles that blend keep their order, since it shows.
std::vector<std::uint32_t> ordered_indices(const source::Mesh& mesh) {
  std::vector<std::uint32_t> indices = mesh.indices;
  if (mesh.shading.alpha_mode != AlphaMode::blend)
    meshopt_optimizeVertexCache(indices.data(), mesh.indices.data(), indices.size(),
                                mesh.positions.size());
  return indices;
}

auto write_textures(flatbuffers::FlatBufferBuilder& builder, const source::Mesh& mesh) {
  std::vector<flatbuffers::Offset<schema::Texture>> textures;
  for (const auto& [image, use] : mesh.textures) {
    const schema::Vec2 offset(use.offset.x, use.offset.y), scale(use.scale.x, use.scale.y);
    textures.push_back(schema::CreateTexture(
        builder, static_cast<schema::TextureSlot>(use.slot), builder.CreateSharedString(image),
        static_cast<schema::TextureWrap>(use.wrap_u), static_cast<schema::TextureWrap>(use.wrap_v),
        use.nearest, &offset, &scale, use.rotation, use.strength));
  }
  return textures.empty() ? 0 : builder.CreateVector(textures);
}

auto write_shading(flatbuffers::FlatBufferBuilder& builder, const MeshShading& shading) {
  const schema::Vec3 glow(shading.emissive.x, shading.emissive.y, shading.emissive.z);
  return schema::CreateShading(builder, shading.metallic, shading.roughness,
                               shading.emissive == Vec3{} ? nullptr : &glow,
                               static_cast<schema::AlphaMode>(shading.alpha_mode),
                               shading.alpha_cutoff, shading.double_sided, shading.unlit);
}

}  // namespace

EncodedAsset encode_mesh(const source::Mesh& mesh, bool compact) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<schema::MorphTarget>> written;
  written.reserve(mesh.morph_targets.size());
  for (const auto& target : mesh.morph_targets) written.push_back(write_target(builder, target));

  SkinWeights skin(mesh);
  VertexArrays arrays{.positions = mesh.positions,
                      .normals = unit_normals(mesh),
                      .uvs = mesh.uvs,
                      .colors = vertex_colors(mesh),
                      .bones = std::move(skin.bones),
                      .weights = std::move(skin.weights),
                      .indices = ordered_indices(mesh)};
  arrays.tangents = unit_tangents(mesh, arrays.normals);
  compact = compact && skin.influences <= detail::max_compact_influences;
  const auto packed = compact ? write_compact(builder, arrays, skin.influences) : 0;

  const auto write_numbers = [&](const auto& numbers) {
    return numbers.empty() ? 0 : builder.CreateVector(numbers);
  };
  const schema::Color color(mesh.color.r, mesh.color.g, mesh.color.b, mesh.color.a);
  const auto targets = builder.CreateVector(written);
  const auto weights = write_numbers(arrays.weights);
  const auto bones = write_numbers(arrays.bones);
  const auto indices = write_numbers(arrays.indices);
  const auto colors = write_numbers(arrays.colors);
  const auto tangents = write_numbers(arrays.tangents);
  const auto uvs = write_structs<schema::Vec2>(builder, arrays.uvs);
  const auto normals = write_structs<schema::Vec3>(builder, arrays.normals);
  const auto positions = write_structs<schema::Vec3>(builder, arrays.positions);
  const auto textures = write_textures(builder, mesh);
  const auto shading = write_shading(builder, mesh.shading);
  const auto material = builder.CreateString(mesh.material);
  return detail::finish_asset(
      builder,
      schema::CreateMesh(builder, material, &color, static_cast<std::uint16_t>(mesh.joint),
                         mesh.skin, positions, normals, uvs, indices,
                         static_cast<std::uint16_t>(skin.influences), skin.bone_count, bones,
                         weights, targets, mesh.visible, static_cast<std::uint32_t>(mesh.lod),
                         textures, shading, colors, tangents, packed),
      Mesh::asset_kind, compact ? 2 : 1);
}

}  // namespace animkiln::importers
