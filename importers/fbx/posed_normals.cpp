#include "importers/fbx/posed_normals.h"

#include <glm/gtc/matrix_inverse.hpp>

namespace animkiln::importers::fbx {
namespace {

constexpr double close_fit = 0.01;

/// The mean of 1 - cosine between a corner's normal and its face's.
double misfit(const source::Mesh& mesh, std::span<const Vec3> normals) {
  double sum = 0;
  for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
    const std::span corners(&mesh.indices[first], 3);
    const Vec3 a = mesh.positions[corners[0]];
    const Vec3 face =
        normalize(cross(mesh.positions[corners[1]] - a, mesh.positions[corners[2]] - a));
    for (const std::uint32_t corner : corners) sum += 1 - dot(face, normals[corner]);
  }
  return sum / static_cast<double>(mesh.indices.size());
}

}  // namespace

void unpose_normals(const source::Skin& skin, std::span<const glm::dmat4> saved,
                    source::Mesh& mesh) {
  if (mesh.normals.empty() || mesh.indices.empty()) return;
  const double as_stored = misfit(mesh, mesh.normals);
  if (as_stored < close_fit) return;

  std::vector<glm::dmat3> bones;
  bones.reserve(skin.joints.size());
  for (std::size_t i = 0; i < skin.joints.size(); ++i)
    bones.emplace_back(saved[skin.joints[i]] * skin.inverse_binds[i]);
  const glm::dmat3 to_model = glm::inverseTranspose(glm::dmat3(saved[mesh.joint]));

  std::vector<Vec3> unposed;
  unposed.reserve(mesh.normals.size());
  std::size_t weight = 0;
  for (const Vec3 normal : mesh.normals) {
    glm::dmat3 skinning(0);
    for (int i = 0; i < mesh.influences; ++i, ++weight)
      skinning += bones[mesh.bones[weight]] * double{mesh.weights[weight]};
    const glm::dvec3 turned = to_model * glm::dvec3(normal.x, normal.y, normal.z) * skinning;
    unposed.push_back(normalize(source::to_runtime(turned), normal));
  }
  if (misfit(mesh, unposed) < as_stored / 2) mesh.normals = std::move(unposed);
}

}  // namespace animkiln::importers::fbx
