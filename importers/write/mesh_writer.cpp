#include <animkiln/mesh.h>

#include <algorithm>

#include "importers/write/model_writer.h"
#include "runtime/src/bundle/flat.h"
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

}  // namespace

EncodedAsset encode_mesh(const source::Mesh& mesh) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<schema::MorphTarget>> written;
  written.reserve(mesh.morph_targets.size());
  for (const auto& target : mesh.morph_targets) written.push_back(write_target(builder, target));

  const SkinWeights skin(mesh);
  const schema::Color color(mesh.color.r, mesh.color.g, mesh.color.b, mesh.color.a);
  const auto targets = builder.CreateVector(written);
  const auto weights = builder.CreateVector(skin.weights);
  const auto bones = builder.CreateVector(skin.bones);
  const auto indices = builder.CreateVector(mesh.indices);
  const auto uvs = write_structs<schema::Vec2>(builder, mesh.uvs);
  const auto normals = write_structs<schema::Vec3>(builder, unit_normals(mesh));
  const auto positions = write_structs<schema::Vec3>(builder, mesh.positions);
  const auto material = builder.CreateString(mesh.material);
  return detail::finish_asset(
      builder,
      schema::CreateMesh(builder, material, &color, static_cast<std::uint16_t>(mesh.joint),
                         mesh.skin, positions, normals, uvs, indices,
                         static_cast<std::uint16_t>(skin.influences), skin.bone_count, bones,
                         weights, targets, mesh.visible, static_cast<std::uint32_t>(mesh.lod)),
      Mesh::asset_kind);
}

}  // namespace animkiln::importers
