#include "importers/assimp/mesh.h"

#include <assimp/scene.h>

#include <algorithm>
#include <string>
#include <unordered_map>

namespace animkiln::importers {
namespace {

using Weights = std::vector<std::pair<std::uint16_t, float>>;

Vec3 to_vec3(const aiVector3D& v) { return {v.x, v.y, v.z}; }

std::vector<Weights> weights_by_vertex(const aiMesh& mesh, std::span<const std::uint16_t> slots) {
  std::vector<Weights> weights(mesh.mNumVertices);
  for (std::size_t bone = 0; bone < slots.size(); ++bone) {
    for (const aiVertexWeight& w :
         std::span(mesh.mBones[bone]->mWeights, mesh.mBones[bone]->mNumWeights)) {
      if (w.mWeight != 0) weights.at(w.mVertexId).emplace_back(slots[bone], w.mWeight);
    }
  }
  return weights;
}

/// Equal for two corners that can share a vertex. Assimp's own welding damages weights in 5.2.
std::string identity(const aiMesh& mesh, unsigned vertex, const Weights& weights) {
  std::string bytes;
  const auto add = [&](const auto& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  for (const aiVector3D* list : {mesh.mVertices, mesh.mNormals, mesh.mTextureCoords[0]}) {
    if (list != nullptr) add(list[vertex]);
  }
  for (const auto& [bone, weight] : weights) {
    add(bone);
    add(weight);
  }
  return bytes;
}

/// Fills the indices, and returns the vertices of Assimp's that they count.
std::vector<unsigned> weld(const aiMesh& from, const std::vector<Weights>& weights,
                           std::vector<std::uint32_t>& indices) {
  std::vector<unsigned> kept;
  std::unordered_map<std::string, std::uint32_t> known;
  for (const aiFace& face : std::span(from.mFaces, from.mNumFaces)) {
    if (face.mNumIndices != 3) continue;
    for (const unsigned vertex : std::span(face.mIndices, 3)) {
      const auto [entry, is_new] = known.emplace(identity(from, vertex, weights.at(vertex)),
                                                 static_cast<std::uint32_t>(kept.size()));
      if (is_new) kept.push_back(vertex);
      indices.push_back(entry->second);
    }
  }
  return kept;
}

void set_material(const aiMaterial& material, source::Mesh& mesh) {
  aiString name;
  aiColor4D color(1, 1, 1, 1);
  material.Get(AI_MATKEY_NAME, name);
  material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
  mesh.material = name.C_Str();
  mesh.color = {color.r, color.g, color.b, color.a};
}

}  // namespace

source::Mesh convert_mesh(const aiScene& scene, const aiMesh& from,
                          std::span<const std::uint16_t> bone_slots) {
  source::Mesh mesh;
  if (from.mMaterialIndex < scene.mNumMaterials)
    set_material(*scene.mMaterials[from.mMaterialIndex], mesh);
  std::vector<Weights> weights = weights_by_vertex(from, bone_slots);
  for (const Weights& own : weights)
    mesh.influences = std::max(mesh.influences, static_cast<int>(own.size()));
  const std::vector<unsigned> kept = weld(from, weights, mesh.indices);
  for (const unsigned vertex : kept) {
    mesh.positions.push_back(to_vec3(from.mVertices[vertex]));
    if (from.HasNormals()) mesh.normals.push_back(to_vec3(from.mNormals[vertex]));
    if (const aiVector3D* uvs = from.mTextureCoords[0])
      mesh.uvs.push_back({uvs[vertex].x, uvs[vertex].y});
    weights[vertex].resize(mesh.influences);
    for (const auto& [bone, weight] : weights[vertex]) {
      mesh.bones.push_back(bone);
      mesh.weights.push_back(weight);
    }
  }
  return mesh;
}

}  // namespace animkiln::importers
