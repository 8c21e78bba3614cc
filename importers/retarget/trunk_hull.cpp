#include "importers/retarget/trunk_hull.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "importers/motion/hierarchy.h"

namespace animkiln::importers {
namespace {

using Clouds = std::map<int, std::vector<glm::dvec3>>;

/// The share of a joint's vertices that may stick out in each direction: ears, hair and plumes.
constexpr double outliers = 0.05;

/// Each vertex goes to the joint that weighs most on it, in that joint's space. The mesh has not
/// been checked yet.
void add_vertices(const source::Model& model, const source::Mesh& mesh, Clouds& clouds) {
  if (mesh.skin < 0) {
    for (const Vec3 p : mesh.positions) clouds[mesh.joint].emplace_back(p.x, p.y, p.z);
    return;
  }
  const auto width = static_cast<std::size_t>(mesh.influences);
  const std::size_t count = width * mesh.positions.size();
  if (mesh.skin >= std::ssize(model.skins) || mesh.weights.size() != count ||
      mesh.bones.size() != count) {
    return;
  }
  const source::Skin& skin = model.skins[mesh.skin];
  for (std::size_t first = 0; first < count; first += width) {
    const float* weights = &mesh.weights[first];
    const std::size_t bone =
        mesh.bones[first + (std::max_element(weights, weights + width) - weights)];
    if (bone >= skin.joints.size()) continue;
    const Vec3 p = mesh.positions[first / width];
    clouds[skin.joints[bone]].emplace_back(skin.inverse_binds[bone] * glm::dvec4(p.x, p.y, p.z, 1));
  }
}

/// The vertex that lies farthest in a direction, but for the outliers.
glm::dvec3 extreme_of(std::vector<glm::dvec3>& cloud, const glm::dvec3& way) {
  const auto nth =
      cloud.begin() + static_cast<std::ptrdiff_t>(outliers * static_cast<double>(cloud.size()));
  std::nth_element(cloud.begin(), nth, cloud.end(), [&](const glm::dvec3& a, const glm::dvec3& b) {
    // Ties are broken, so that every standard library picks the same vertex.
    return std::tuple(glm::dot(a, way), a.x, a.y, a.z) >
           std::tuple(glm::dot(b, way), b.x, b.y, b.z);
  });
  return *nth;
}

}  // namespace

TrunkHull::TrunkHull(const source::Model& model, const source::Humanoid& roles) {
  Clouds clouds;
  for (const source::Mesh& mesh : model.meshes) {
    if (mesh.visible && mesh.lod == 0) add_vertices(model, mesh, clouds);
  }
  const int hips = roles[source::Trunk::hips];
  for (const int joint : chain_to(model, roles[source::Trunk::head], model.joints[hips].parent)) {
    std::vector<glm::dvec3>& cloud = clouds[joint];
    std::erase_if(cloud, [](const glm::dvec3& p) { return !std::isfinite(p.x + p.y + p.z); });
    for (int corner = 0; corner < 27 && !cloud.empty(); ++corner) {
      const glm::ivec3 way = glm::ivec3(corner % 3, corner / 3 % 3, corner / 9) - 1;
      if (way != glm::ivec3(0)) points_.push_back({joint, extreme_of(cloud, way)});
    }
  }
}

double TrunkHull::lowest(const ReferencePose& reference, const RelativePose& pose,
                         double hem) const {
  double height = HUGE_VAL;
  for (const auto& [joint, local] : points_) {
    const glm::dvec3 offset = reference.offset(joint, local);
    if (reference.position(joint).y + offset.y < hem) continue;
    height = std::min(height, (pose.positions[joint] + pose.rotations[joint] * offset).y);
  }
  return height;
}

}  // namespace animkiln::importers
