#include "importers/process/pose_transfer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace animkiln::importers {
namespace {

glm::dmat4 even_scale(double scale) { return glm::dmat4(glm::dmat3(scale)); }

double mean_scale(const glm::dmat4& matrix) {
  return std::cbrt(std::abs(glm::determinant(glm::dmat3(matrix))));
}

/// The factor between two units of length that `ratio` is, or 1. Two bodies differ in size by far
/// less than the largest factors, so `loosely` accepts those from farther off.
double unit_factor(double ratio, bool loosely) {
  for (const double factor : {2.54, 1 / 0.3048, 10.0, 30.48, 1 / 0.0254, 100.0, 1000.0}) {
    const double slack = std::log(loosely && factor >= 100 ? 2 : 1.005);
    if (std::abs(std::log(ratio / factor)) < slack) return factor;
    if (std::abs(std::log(ratio * factor)) < slack) return 1 / factor;
  }
  return 1;
}

/// One file's rig at rest.
struct RestRig {
  std::vector<glm::dmat4> in_model;
  /// What lies between each joint and its nearest matched ancestor.
  std::vector<glm::dmat4> between;
  std::vector<int> matched_parent;

  RestRig(const source::Model& model, const source::Pose& rest, const std::vector<int>& matches)
      : in_model(source::model_matrices(model, rest)) {
    for (const source::Joint& joint : model.joints) {
      const int parent = joint.parent;
      const bool direct = parent < 0 || matches[parent] >= 0;
      matched_parent.push_back(direct ? parent : matched_parent[parent]);
      between.push_back(direct ? glm::dmat4(1) : between[parent] * to_matrix(rest.joints[parent]));
    }
  }

  double distance(int a, int b) const { return glm::distance(in_model[a][3], in_model[b][3]); }
};

/// 100 for a character that was exported with its centimetres as metres, and so on.
double size_factor(const RestRig& ours, const RestRig& theirs, const std::vector<int>& matches) {
  std::vector<double> ratios;
  for (int joint = 0; joint < std::ssize(matches); ++joint) {
    const int parent = ours.matched_parent[joint];
    if (matches[joint] < 0 || parent < 0) continue;
    const double ratio =
        ours.distance(joint, parent) / theirs.distance(matches[joint], matches[parent]);
    if (ratio > 1e-4 && ratio < 1e4) ratios.push_back(ratio);
  }
  if (ratios.empty()) return 1;
  const auto median = ratios.begin() + std::ssize(ratios) / 2;
  std::nth_element(ratios.begin(), median, ratios.end());
  return unit_factor(*median, true);
}

/// The nodes above a skeleton, such as Blender's armature, that hold something away from their
/// own origin. One exporter stands a Z-up scene upright there, and another does it in the bones.
/// Fading between the two ways would swing what the node holds.
std::vector<bool> armature_nodes(const source::Model& model, const std::vector<int>& matches) {
  const std::size_t count = model.joints.size();
  std::vector<bool> in_skeleton(count), above_skeleton(count), holds_something(count);
  for (const source::Skin& skin : model.skins) {
    for (const int joint : skin.joints) in_skeleton[joint] = true;
  }
  for (const source::Mesh& mesh : model.meshes) {
    const int parent = model.joints[mesh.joint].parent;
    if (mesh.skin < 0 && matches[mesh.joint] < 0 && parent >= 0) holds_something[parent] = true;
  }
  for (std::size_t i = count; i-- > 0;) {
    const int parent = model.joints[i].parent;
    if (parent < 0) continue;
    if (in_skeleton[i] || above_skeleton[i]) above_skeleton[parent] = true;
    if (glm::length(model.joints[i].rest.position) > 1e-5) holds_something[parent] = true;
  }
  std::vector<bool> armatures(count);
  for (std::size_t i = 0; i < count; ++i) {
    const int parent = model.joints[i].parent;
    if (parent >= 0 && in_skeleton[parent]) in_skeleton[i] = true;
    armatures[i] = above_skeleton[i] && !in_skeleton[i] && holds_something[i];
  }
  return armatures;
}

/// The turn from `theirs` to `ours`, if it is the one between Z up and Y up; otherwise none.
glm::dquat upright_turn(const glm::dmat4& ours, const glm::dmat4& theirs) {
  const glm::dquat turn =
      glm::conjugate(source::to_transform(theirs).rotation) * source::to_transform(ours).rotation;
  const bool is_quarter_about_x = std::abs(std::abs(turn.w * turn.x) - 0.5) < 1e-6;
  return is_quarter_about_x ? turn : glm::dquat(1, 0, 0, 0);
}

}  // namespace

PoseTransfer::PoseTransfer(const source::Model& character, const source::Model& moves,
                           RigMatch match, const std::vector<glm::dquat>& turns, bool guesses_unit)
    : match_(std::move(match)),
      rest_(source::rest_pose(character)),
      their_morph_count_(moves.morphs.size()) {
  const std::vector<int>& matches = match_.joints;
  const std::vector<int> back = invert_matches(matches, moves.joints.size());
  for (std::size_t i = 0; i < back.size(); ++i) {
    their_parents_.push_back(moves.joints[i].parent);
    theirs_is_matched_.push_back(back[i] >= 0);
  }
  // A helper that the other file does without has nothing to undo.
  for (std::size_t i = 0; i + 1 < matches.size(); ++i) {
    if (character.joints[i].helper && matches[i] < 0 && matches[i + 1] >= 0) rest_.joints[i] = {};
  }

  const RestRig ours(character, rest_, matches), theirs(moves, source::rest_pose(moves), back);
  const double size = guesses_unit ? size_factor(ours, theirs, matches) : 1;
  const std::vector<bool> armatures = armature_nodes(character, matches);
  std::vector<Route> route_of(matches.size());
  for (int joint = 0; joint < std::ssize(matches); ++joint) {
    const int other = matches[joint];
    if (other < 0) continue;
    const int parent = ours.matched_parent[joint];
    const Route above = parent < 0 ? Route() : route_of[parent];
    const bool has_children =
        joint + 1 < std::ssize(matches) && character.joints[joint + 1].parent == joint;
    const double own_ratio = mean_scale(to_matrix(rest_.joints[joint])) /
                             mean_scale(to_matrix(moves.joints[other].rest));
    const double between_ratio =
        mean_scale(ours.between[joint]) / mean_scale(theirs.between[other]);

    Route& route = route_of[joint];
    route.joint = joint;
    route.into_parent = glm::inverse(ours.between[joint]) * even_scale(size / above.unit);
    route.into_parent *= glm::mat4_cast(glm::conjugate(above.turn));
    route.unit = above.unit * (std::isnormal(between_ratio) ? between_ratio : 1) *
                 (has_children ? unit_factor(own_ratio, false) : 1);
    if (armatures[joint]) route.turn = upright_turn(ours.in_model[joint], theirs.in_model[other]);
    if (!turns.empty()) route.turn = turns[joint];
    routes_.push_back(route);
    routes_.back().unit /= size;  // `into_parent` scales the joint as well as its position.
  }
}

source::Pose PoseTransfer::blank_pose() const {
  return {std::vector<source::Transform>(their_parents_.size()),
          std::vector<double>(their_morph_count_)};
}

source::Transform PoseTransfer::follow(const Route& route, const glm::dmat4& between,
                                       const source::Transform& local) {
  const glm::dmat4 before = route.into_parent * between;
  const source::Transform outer = source::to_transform(before);
  const glm::dvec3 spread = glm::abs(outer.scale - outer.scale.y);
  if (route.turn.w != 1 || std::max(spread.x, spread.z) > 1e-5 * outer.scale.y) {
    const glm::dmat4 turn = glm::mat4_cast(route.turn);
    return source::to_transform(before * to_matrix(local) * turn * even_scale(route.unit));
  }
  // Without a decomposition, mirrored and zero scales stay on the axes that they were given.
  return {before * glm::dvec4(local.position, 1), outer.rotation * local.rotation,
          local.scale * (outer.scale.y * route.unit)};
}

void PoseTransfer::apply(const source::Pose& moves, source::Pose& character) const {
  std::vector<glm::dmat4> between(their_parents_.size(), glm::dmat4(1));
  for (std::size_t i = 0; i < between.size(); ++i) {
    const int parent = their_parents_[i];
    if (parent < 0 || theirs_is_matched_[parent]) continue;
    between[i] = between[parent] * to_matrix(moves.joints[parent]);
  }
  character = rest_;
  for (const Route& route : routes_) {
    const int other = match_.joints[route.joint];
    character.joints[route.joint] = follow(route, between[other], moves.joints[other]);
  }
  for (std::size_t i = 0; i < match_.morphs.size(); ++i) {
    if (match_.morphs[i] >= 0) character.morphs[i] = moves.morphs[match_.morphs[i]];
  }
}

}  // namespace animkiln::importers
