#include "importers/fbx/skin.h"

#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>

namespace animkiln::importers::fbx {
namespace {

struct Influence {
  std::uint16_t bone = 0;
  float weight = 0;
};

glm::dmat4 even_scale(double scale) { return glm::dmat4(glm::dmat3(scale)); }

class SkinReader {
 public:
  SkinReader(Scene& scene, const SceneRig& rig, std::span<const glm::dmat4> rest, int node,
             Surface& surface, const Place& place)
      : scene_(scene),
        rig_(rig),
        rest_(rest),
        node_(rig.rig.nodes[node]),
        surface_(surface),
        place_(place) {
    scene.document.spend(surface.point_count, sizeof(std::vector<Influence>));
    influences_.resize(surface.point_count);
  }

  void add_cluster(const Object& cluster) {
    const std::vector<const Object*> bones = cluster.parts("Model");
    const int bone = bones.empty() ? -1 : rig_.find(bones.front());
    const Record& record = *cluster.record;
    const std::vector<double> points = scene_.document.numbers(record["Indexes"]);
    if (bone >= 0) {
      const Node& joint = rig_.rig.nodes[bone];
      const std::uint16_t index = add_bone(joint.joint, inverse_bind(record, bone));
      add_weights(index, points, scene_.document.numbers(record["Weights"]), joint.name);
    } else if (!points.empty()) {
      scene_.diagnostics.warning(
          "broken-skin", place_,
          fmt::format("weights of {} vertices are left out: their bone is not in the scene",
                      points.size()),
          "Export the mesh together with its whole skeleton.");
    }
  }

  std::optional<source::Skin> finish() {
    if (skin_.joints.empty()) return std::nullopt;
    skin_.name = node_.name;
    for (Part& part : surface_.parts) fill(part);
    return std::move(skin_);
  }

 private:
  std::optional<glm::dmat4> read_matrix(const Record& record) const {
    const std::vector<double> numbers = scene_.document.numbers(record);
    if (numbers.size() < 16) return std::nullopt;
    glm::dmat4 matrix(1);
    for (int column = 0; column < 4; ++column) {
      for (int row = 0; row < 3; ++row) matrix[column][row] = numbers[column * 4 + row];
    }
    return matrix;
  }

  /// Without a matrix of its own, a cluster was bound where its link or the bind pose puts the
  /// bone, or else at rest.
  glm::dmat4 inverse_bind(const Record& cluster, int bone) const {
    const Node& joint = rig_.rig.nodes[bone];
    if (const auto stored = read_matrix(cluster["Transform"])) {
      return even_scale(joint.metres) * *stored * even_scale(1 / node_.metres);
    }
    auto bound = read_matrix(cluster["TransformLink"]);
    if (!bound) bound = read_matrix(scene_.bind_pose_of(*rig_.objects[bone]));
    const glm::dmat4 conversion(rig_.rig.axes * rig_.rig.metres);
    const glm::dmat4 in_model =
        bound ? conversion * *bound * even_scale(1 / joint.metres) : rest_[joint.joint];
    return glm::inverse(in_model) * rest_[node_.joint];
  }

  std::uint16_t add_bone(int joint, const glm::dmat4& inverse_bind) {
    if (skin_.joints.size() == max_joints) {
      refuse("too-many-joints", place_, fmt::format("its skin has more than {} bones", max_joints),
             "Split the mesh.");
    }
    scene_.document.spend(2, sizeof(glm::dmat4));
    skin_.joints.push_back(joint);
    skin_.inverse_binds.push_back(inverse_bind);
    return static_cast<std::uint16_t>(skin_.joints.size() - 1);
  }

  void add_weights(std::uint16_t bone, const std::vector<double>& points,
                   const std::vector<double>& weights, const std::string& bone_name) {
    if (surface_.parts.empty()) return;
    const std::size_t count = std::min(points.size(), weights.size());
    scene_.document.spend(count, 2 * sizeof(Influence));
    for (std::size_t i = 0; i < count; ++i) {
      if (!is_index(points[i], influences_.size())) {
        scene_.diagnostics.error(
            "index-out-of-range", place_,
            fmt::format("bone \"{}\" has a weight for vertex {}, out of range: the mesh has {}",
                        bone_name, points[i], influences_.size()),
            "Bind the skin again after the last change to the mesh, and export again.");
        return;
      }
      if (weights[i] == 0) continue;
      influences_[static_cast<std::size_t>(points[i])].push_back(
          {bone, static_cast<float>(weights[i])});
    }
  }

  void fill(Part& part) {
    std::size_t most = 1;
    for (const std::uint32_t point : part.point_of_vertex) {
      // A vertex that no bone weights stays with its own node.
      if (influences_[point].empty()) {
        if (!own_bone_) own_bone_ = add_bone(node_.joint, glm::dmat4(1));
        influences_[point].push_back({*own_bone_, 1});
      }
      most = std::max(most, influences_[point].size());
    }
    source::Mesh& mesh = part.mesh;
    scene_.document.spend(part.point_of_vertex.size(), most * sizeof(Influence));
    mesh.influences = static_cast<int>(most);
    for (const std::uint32_t point : part.point_of_vertex) {
      const std::vector<Influence>& own = influences_[point];
      for (std::size_t i = 0; i < most; ++i) {
        const Influence influence = i < own.size() ? own[i] : Influence();
        mesh.bones.push_back(influence.bone);
        mesh.weights.push_back(influence.weight);
      }
    }
  }

  Scene& scene_;
  const SceneRig& rig_;
  std::span<const glm::dmat4> rest_;
  const Node& node_;
  Surface& surface_;
  const Place& place_;
  source::Skin skin_;
  std::vector<std::vector<Influence>> influences_;  ///< For each control point.
  std::optional<std::uint16_t> own_bone_;
};

}  // namespace

std::optional<source::Skin> read_skin(Scene& scene, const SceneRig& rig,
                                      std::span<const glm::dmat4> rest, int node,
                                      const Object& geometry, Surface& surface,
                                      const Place& place) {
  const std::vector<const Object*> skins = geometry.parts("Deformer", "Skin");
  if (skins.empty()) return std::nullopt;
  SkinReader reader(scene, rig, rest, node, surface, place);
  for (const Object* skin : skins) {
    for (const Object* cluster : skin->parts("Deformer", "Cluster")) reader.add_cluster(*cluster);
  }
  return reader.finish();
}

}  // namespace animkiln::importers::fbx
