#include "runtime/src/ik/pose_edits.h"

#include <algorithm>

namespace animkiln {
namespace detail {
namespace {

// The rigid motion that turns by `rotation` and takes the point `from` to `to`.
Matrix motion(Quat rotation, Vec3 from, Vec3 to) {
  return to_matrix({to - rotate(rotation, from), rotation});
}

bool has_joint(const Model& model, std::span<const Matrix> pose, std::size_t joint) {
  return joint < model.joint_count() && pose.size() >= model.joint_count();
}

}  // namespace

void PoseEditor::apply(const Matrix& motion, std::size_t begin, std::size_t end) const {
  // Spread out beforehand, so that the compiler makes each row four vector operations.
  float factors[3][4][4] = {};
  for (int row = 0; row < 3; ++row) {
    for (int term = 0; term < 3; ++term) std::fill_n(factors[row][term], 4, motion.rows[row][term]);
    factors[row][3][3] = motion.rows[row][3];
  }
  for (Matrix& joint : pose_.subspan(begin, end - begin)) {
    const Matrix old = joint;
    for (int row = 0; row < 3; ++row) {
      const auto& by = factors[row];
      for (int i = 0; i < 4; ++i) {
        joint.rows[row][i] = (by[0][i] * old.rows[0][i] + by[1][i] * old.rows[1][i]) +
                             (by[2][i] * old.rows[2][i] + by[3][i]);
      }
    }
  }
}

void PoseEditor::move(std::size_t joint, Vec3 offset) const {
  for (Matrix& matrix : pose_.subspan(joint, subtree_ends_[joint] - joint)) {
    matrix.rows[0][3] += offset.x;
    matrix.rows[1][3] += offset.y;
    matrix.rows[2][3] += offset.z;
  }
}

void PoseEditor::turn(std::size_t joint, Quat rotation) const {
  if (rotation == Quat{}) return;
  apply(motion(rotation, position(joint), position(joint)), joint, subtree_ends_[joint]);
}

void PoseEditor::look_at(std::size_t joint, Vec3 forward, Vec3 target, float limit,
                         float weight) const {
  const Vec3 facing = transform_vector(pose_[joint], forward);
  turn(joint, solve_look_at(position(joint), facing, target, limit, weight));
}

Quat PoseEditor::reach(Chain chain, Vec3 target, Vec3 pole, float weight) const {
  const auto [root, middle, end] = chain;
  const Vec3 root_at = position(root);
  const Vec3 middle_at = position(middle);
  const auto [upper, lower] =
      solve_two_bone(root_at, middle_at, position(end), target, pole, weight);

  const Matrix upper_motion = motion(upper, root_at, root_at);
  const Quat both = upper * lower;
  move_bones(chain, upper_motion,
             motion(both, middle_at, transform_point(upper_motion, middle_at)));
  return both;
}

void PoseEditor::move_bones(Chain chain, const Matrix& upper, const Matrix& lower) const {
  const auto [root, middle, end] = chain;
  apply(upper, root, middle);
  apply(lower, middle, subtree_ends_[middle]);
  if (subtree_ends_[middle] < subtree_ends_[root]) {
    apply(upper, subtree_ends_[middle], subtree_ends_[root]);
  }
}

}  // namespace detail

bool turn_joint(const Model& model, std::span<Matrix> pose, std::size_t joint, Quat rotation) {
  if (!detail::has_joint(model, pose, joint) || !is_finite(rotation)) return false;
  detail::PoseEditor(model.subtree_ends(), pose).turn(joint, normalize(rotation));
  return true;
}

bool move_joint(const Model& model, std::span<Matrix> pose, std::size_t joint, Vec3 offset) {
  if (!detail::has_joint(model, pose, joint) || !is_finite(offset)) return false;
  detail::PoseEditor(model.subtree_ends(), pose).move(joint, offset);
  return true;
}

}  // namespace animkiln
