#include "importers/process/bone_axes.h"

#include <algorithm>
#include <cmath>

namespace animkiln::importers {
namespace {

using Matrices = std::vector<glm::dmat4>;

bool are_within(double degrees, const glm::dvec3& a, const glm::dvec3& b) {
  return glm::dot(a, b) >= std::cos(glm::radians(degrees)) * glm::length(a) * glm::length(b);
}

/// The pose that a skin was bound in, with `mesh` as the place of its mesh. Other joints rest.
Matrices bind_pose(const source::Model& model, const source::Skin& skin, const glm::dmat4& mesh) {
  std::vector<int> slots(model.joints.size(), -1);
  for (int slot = 0; slot < std::ssize(skin.joints); ++slot) slots[skin.joints[slot]] = slot;
  Matrices pose;
  for (const source::Joint& joint : model.joints) {
    const int slot = slots[pose.size()];
    const glm::dmat4 parent = joint.parent < 0 ? glm::dmat4(1) : pose[joint.parent];
    pose.push_back(slot < 0 ? parent * to_matrix(joint.rest)
                            : mesh * glm::inverse(skin.inverse_binds[slot]));
  }
  return pose;
}

/// The poses that a file knows, in model space. A skin does not say where its mesh was when it was
/// bound: that may be the origin, or wherever the topmost bone carries it at rest.
std::vector<Matrices> known_poses(const source::Model& model) {
  const Matrices rest = source::model_matrices(model, source::rest_pose(model));
  const auto largest = std::max_element(model.skins.begin(), model.skins.end(),
                                        [](const source::Skin& a, const source::Skin& b) {
                                          return a.joints.size() < b.joints.size();
                                        });
  if (largest == model.skins.end() || largest->joints.empty()) return {rest};
  const auto top = std::min_element(largest->joints.begin(), largest->joints.end());
  const glm::dmat4 carried = rest[*top] * largest->inverse_binds[top - largest->joints.begin()];
  return {bind_pose(model, *largest, glm::dmat4(1)), bind_pose(model, *largest, carried), rest};
}

/// Calls `visit` with each joint whose parent is the same in both files.
template <class Visit>
void for_each_shared_bone(const source::Model& character, const source::Model& moves,
                          const std::vector<int>& matches, Visit visit) {
  for (int joint = 0; joint < std::ssize(matches); ++joint) {
    const int parent = character.joints[joint].parent;
    if (matches[joint] < 0 || parent < 0 || matches[parent] < 0) continue;
    const source::Joint& theirs = moves.joints[matches[joint]];
    const double lengths =
        glm::length(character.joints[joint].rest.position) * glm::length(theirs.rest.position);
    if (theirs.parent == matches[parent] && lengths > 1e-8) visit(joint, parent);
  }
}

}  // namespace

bool bone_axes_differ(const source::Model& character, const source::Model& moves,
                      const std::vector<int>& matches) {
  int compared = 0, turned = 0;
  for_each_shared_bone(character, moves, matches, [&](int joint, int) {
    ++compared;
    const glm::dvec3& theirs = moves.joints[matches[joint]].rest.position;
    if (!are_within(60, character.joints[joint].rest.position, theirs)) ++turned;
  });
  return turned >= 3 && 2 * turned >= compared;
}

std::vector<glm::dquat> find_bone_turns(const source::Model& character, const source::Model& moves,
                                        const std::vector<int>& matches) {
  const std::vector<Matrices> their_poses = known_poses(moves);
  for (const Matrices& ours : known_poses(character)) {
    for (const Matrices& theirs : their_poses) {
      bool alike = true;
      for_each_shared_bone(character, moves, matches, [&](int joint, int parent) {
        const glm::dvec3 bone = ours[joint][3] - ours[parent][3];
        const glm::dvec3 other = theirs[matches[joint]][3] - theirs[matches[parent]][3];
        alike = alike && glm::length(bone) * glm::length(other) > 0 && are_within(1, bone, other);
      });
      if (!alike) continue;
      std::vector<glm::dquat> turns(matches.size(), glm::dquat(1, 0, 0, 0));
      for (std::size_t joint = 0; joint < matches.size(); ++joint) {
        if (matches[joint] < 0) continue;
        turns[joint] = glm::conjugate(source::to_transform(theirs[matches[joint]]).rotation) *
                       source::to_transform(ours[joint]).rotation;
      }
      return turns;
    }
  }
  return {};
}

}  // namespace animkiln::importers
