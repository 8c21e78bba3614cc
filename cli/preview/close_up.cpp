#include "cli/preview/close_up.h"

#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/skinning.h>

#include <algorithm>

#include "samples/viewer/stage/vertices.h"

namespace animkiln::preview {
namespace {

/// In model space: the vertices whose heaviest bone is the joint or lies below it.
std::vector<Vec3> carried_vertices(World& world, Entity character, std::size_t joint,
                                   std::span<const Mesh> meshes) {
  const Model& model = *model_of(world, character);
  const auto is_below = [&](std::size_t other) {
    return other >= joint && other < model.subtree_ends()[joint];
  };
  std::vector<Vec3> points;
  for (const Mesh& mesh : meshes) {
    std::vector<Vec3> vertices(mesh.vertex_count());
    const auto matrices = mesh.skin() ? skinning_matrices(world, character, *mesh.skin())
                                      : joint_matrices(world, character).subspan(mesh.joint(), 1);
    if (!skin_mesh(mesh, matrices, {}, vertices)) continue;
    const std::vector<float> bones = read_vertices<float>(mesh, MeshAttribute::bones);
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      const std::size_t carrier =
          mesh.skin() ? model.skin(*mesh.skin())
                            .joints[static_cast<std::size_t>(bones[i * mesh.influences()])]
                      : mesh.joint();
      if (is_below(carrier)) points.push_back(vertices[i]);
    }
  }
  return points;
}

}  // namespace

CloseUp::CloseUp(World& world, Entity character, std::size_t joint, std::span<const Mesh> meshes)
    : joint_(joint) {
  const Model& model = *model_of(world, character);
  const std::span<const Matrix> joints = joint_matrices(world, character);
  std::vector<Vec3> points = carried_vertices(world, character, joint, meshes);
  if (points.empty()) {
    for (std::size_t i = joint; i < model.subtree_ends()[joint]; ++i)
      points.push_back(joints[i].position());
    if (model.parents()[joint] >= 0) points.push_back(joints[model.parents()[joint]].position());
  }
  Vec3 low = points.front(), high = low;
  for (const Vec3 point : points) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }
  const Vec3 middle = (low + high) / 2;
  const Matrix place = world_matrix(world, character);
  for (const Vec3 point : points)
    radius_ = std::max(radius_, length(transform_vector(place, point - middle)));
  if (!(radius_ > 1e-4F)) radius_ = 0.1F;
  center_ = transform_point(inverse(joints[joint]), middle);
}

Vec3 CloseUp::eye(const World& world, Entity character, const Camera& lens) const {
  const Vec3 center = transform_point(
      world_matrix(world, character) * joint_matrices(world, character)[joint_], center_);
  const float pixels = 0.45F * static_cast<float>(std::min(lens.size.width, lens.size.height));
  return center - lens.forward * (radius_ * std::hypot(lens.focal, pixels) / pixels);
}

}  // namespace animkiln::preview
