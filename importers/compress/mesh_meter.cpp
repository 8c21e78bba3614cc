#include "importers/compress/mesh_meter.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/src/bundle/hash.h"

namespace animkiln::importers {
namespace {

constexpr std::size_t largest_cluster = 96;

glm::dvec3 widen(Vec3 v) { return {v.x, v.y, v.z}; }

/// No vector grows by more than this factor.
double largest_gain(const glm::dmat4x3& matrix) {
  // The largest row sum of the Gram matrix bounds its eigenvalues.
  double largest = 0;
  for (int row = 0; row < 3; ++row) {
    double sum = 0;
    for (int column = 0; column < 3; ++column) sum += std::abs(dot(matrix[row], matrix[column]));
    largest = std::max(largest, sum);
  }
  return std::sqrt(largest);
}

template <class T>
void mix(std::uint64_t& hash, std::span<const T> values) {
  hash = detail::hash_bytes(std::as_bytes(values), hash);
}

}  // namespace

/// A bone's baked skinning matrix, and that less the true one.
struct MeshMeter::BoneError {
  glm::dmat4x3 baked;
  glm::dmat4x3 off;
  double baked_gain;
  double off_gain;
};

MeshMeter::MeshMeter(const source::Model& model) {
  // Skins often repeat each other's bones, and meshes always do.
  std::vector<std::uint32_t> first_bones;
  for (std::size_t index = 0; index < model.skins.size(); ++index) {
    const source::Skin& skin = model.skins[index];
    if (index > 0 && skin.joints == model.skins[index - 1].joints &&
        skin.inverse_binds == model.skins[index - 1].inverse_binds) {
      first_bones.push_back(first_bones.back());
      continue;
    }
    first_bones.push_back(static_cast<std::uint32_t>(bones_.size()));
    for (std::size_t bone = 0; bone < skin.joints.size(); ++bone)
      bones_.push_back({skin.joints[bone], skin.inverse_binds[bone]});
  }
  for (const source::Mesh& mesh : model.meshes) {
    const auto own_bone = static_cast<std::uint32_t>(bones_.size());
    if (mesh.skin < 0) bones_.push_back({mesh.joint, glm::dmat4(1)});
    add_mesh(mesh, mesh.skin < 0 ? own_bone : first_bones[mesh.skin]);
  }
  for (const Bone& bone : bones_) {
    mix<int>(hash_, {&bone.joint, 1});
    mix<glm::dmat4>(hash_, {&bone.inverse_bind, 1});
  }
}

void MeshMeter::add_mesh(const source::Mesh& mesh, std::uint32_t first_bone) {
  std::vector<Vertex> vertices(mesh.positions.size());
  for (const source::MorphTarget& target : mesh.morph_targets) {
    for (std::size_t i = 0; i < target.vertices.size(); ++i) {
      vertices[target.vertices[i]].offsets.push_back(
          {static_cast<std::uint32_t>(target.morph), target.position_offsets[i]});
    }
  }
  std::map<std::vector<std::uint32_t>, std::vector<Vertex>> by_bones;
  for (std::size_t index = 0; index < vertices.size(); ++index) {
    Vertex& vertex = vertices[index];
    vertex.position = mesh.positions[index];
    if (mesh.skin < 0) vertex.influences = {{first_bone, 1}};
    float total = mesh.skin < 0 ? 1.0F : 0.0F;
    for (std::size_t i = index * mesh.influences; i < (index + 1) * mesh.influences; ++i) {
      if (mesh.skin < 0 || !(mesh.weights[i] > 0)) continue;
      vertex.influences.push_back({first_bone + mesh.bones[i], mesh.weights[i]});
      total += mesh.weights[i];
    }
    std::vector<std::uint32_t> bones;
    for (Influence& influence : vertex.influences) {
      influence.weight /= total;
      bones.push_back(influence.bone);
    }
    std::sort(bones.begin(), bones.end());
    mix<Vec3>(hash_, {&vertex.position, 1});
    mix<Influence>(hash_, vertex.influences);
    mix<Offset>(hash_, vertex.offsets);
    by_bones[bones].push_back(std::move(vertex));
  }
  for (auto& [bones, group] : by_bones) add_clusters(group);
}

void MeshMeter::add_clusters(std::span<Vertex> vertices) {
  glm::dvec3 low = widen(vertices[0].position), high = low;
  for (const Vertex& vertex : vertices) {
    low = glm::min(low, widen(vertex.position));
    high = glm::max(high, widen(vertex.position));
  }
  const glm::dvec3 size = high - low;
  if (vertices.size() > largest_cluster) {
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t half = vertices.size() / 2;
    std::nth_element(vertices.begin(), vertices.begin() + static_cast<std::ptrdiff_t>(half),
                     vertices.end(), [axis](const Vertex& a, const Vertex& b) {
                       return widen(a.position)[axis] < widen(b.position)[axis];
                     });
    add_clusters(vertices.first(half));
    return add_clusters(vertices.subspan(half));
  }
  Cluster& cluster = clusters_.emplace_back(Cluster{{}, (low + high) / 2.0, length(size) / 2});
  std::map<std::uint32_t, double> reaches;
  for (Vertex& vertex : vertices) {
    std::map<std::uint32_t, double> own;  // Several targets may follow one weight.
    for (const auto& [morph, offset] : vertex.offsets) own[morph] += length(widen(offset));
    for (const auto& [morph, distance] : own) reaches[morph] = std::max(reaches[morph], distance);
    cluster.vertices.push_back(std::move(vertex));
  }
  for (const auto& [morph, distance] : reaches) cluster.reaches.push_back({morph, distance});
}

double MeshMeter::bound(const Cluster& cluster, std::span<const BoneError> bones,
                        const Poses& poses) {
  double radius = cluster.radius, morph_error = 0;
  for (const auto& [morph, distance] : cluster.reaches) {
    radius += distance * std::abs(poses.true_morphs[morph]);
    morph_error += distance * std::abs(poses.baked_morphs[morph] - poses.true_morphs[morph]);
  }
  double largest = 0;
  for (const Influence& influence : cluster.vertices[0].influences) {
    const BoneError& bone = bones[influence.bone];
    largest = std::max(largest, length(bone.off * glm::dvec4(cluster.centre, 1)) +
                                    bone.off_gain * radius + bone.baked_gain * morph_error);
  }
  return largest * 1.0001;  // For the rounding of weights.
}

double MeshMeter::error(const Vertex& vertex, std::span<const BoneError> bones,
                        const Poses& poses) {
  glm::dvec3 truth = widen(vertex.position), morph_error(0), sum(0);
  for (const auto& [morph, offset] : vertex.offsets) {
    truth += widen(offset) * poses.true_morphs[morph];
    morph_error += widen(offset) * (poses.baked_morphs[morph] - poses.true_morphs[morph]);
  }
  for (const auto& [bone, weight] : vertex.influences) {
    glm::dvec3 off = bones[bone].off * glm::dvec4(truth, 1);
    if (!vertex.offsets.empty()) off += bones[bone].baked * glm::dvec4(morph_error, 0);
    sum += off * double{weight};
  }
  return length(sum);
}

double MeshMeter::largest_error(const Poses& poses, double known) const {
  std::vector<BoneError> bones;
  bones.reserve(bones_.size());
  for (const auto& [joint, inverse_bind] : bones_) {
    glm::dmat4x3 matrix;
    for (int column = 0; column < 4; ++column)
      matrix[column] = widen(poses.baked[joint].column(column));
    const glm::dmat4x3 baked = matrix * inverse_bind;
    const glm::dmat4x3 off = (matrix - glm::dmat4x3(poses.truth[joint])) * inverse_bind;
    bones.push_back({baked, off, largest_gain(baked), largest_gain(off)});
  }
  for (const Cluster& cluster : clusters_) {
    if (bound(cluster, bones, poses) <= known) continue;
    for (const Vertex& vertex : cluster.vertices)
      known = std::max(known, error(vertex, bones, poses));
  }
  return known;
}

}  // namespace animkiln::importers
