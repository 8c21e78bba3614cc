#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "importers/source/model.h"

namespace animkiln::importers {

/// Finds how far a model's vertices lie from their true places, after morphing and skinning.
/// Vertices are kept in clusters, each with a bound on its error, so that few need skinning.
class MeshMeter {
 public:
  explicit MeshMeter(const source::Model& model);

  struct Poses {
    std::span<const Matrix> baked;
    std::span<const float> baked_morphs;
    std::span<const glm::dmat4> truth;
    std::span<const double> true_morphs;
  };

  /// The largest distance in metres, or `known` if that is larger.
  double largest_error(const Poses& poses, double known) const;

  bool empty() const { return clusters_.empty(); }
  /// Of all that the results depend on.
  std::uint64_t hash() const { return hash_; }

 private:
  struct Bone {
    int joint;
    glm::dmat4 inverse_bind;
  };
  struct Influence {
    std::uint32_t bone;
    float weight;
  };
  struct Offset {
    std::uint32_t morph;
    Vec3 offset;
  };
  struct Vertex {
    Vec3 position;
    std::vector<Influence> influences;  ///< Their weights sum to 1.
    std::vector<Offset> offsets;
  };
  /// The most that a morph weight of 1 moves any of a cluster's vertices.
  struct Reach {
    std::uint32_t morph;
    double distance;
  };
  /// Vertices near each other that follow the same bones.
  struct Cluster {
    std::vector<Vertex> vertices;
    glm::dvec3 centre;
    double radius;
    std::vector<Reach> reaches;
  };
  struct BoneError;

  void add_mesh(const source::Mesh& mesh, std::uint32_t first_bone);
  void add_clusters(std::span<Vertex> vertices);
  static double bound(const Cluster& cluster, std::span<const BoneError> bones, const Poses& poses);
  static double error(const Vertex& vertex, std::span<const BoneError> bones, const Poses& poses);

  std::vector<Bone> bones_;
  std::vector<Cluster> clusters_;
  std::uint64_t hash_ = 0;
};

}  // namespace animkiln::importers
