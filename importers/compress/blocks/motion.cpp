#include "importers/compress/blocks/motion.h"

#include <algorithm>

namespace animkiln::importers {
namespace {

void put(Rows rows, std::size_t sample, const glm::dvec3& vector) {
  for (int axis = 0; axis < 3; ++axis) rows[axis][sample] = static_cast<float>(vector[axis]);
}

void put_rotation(Rows rows, std::size_t sample, glm::dquat turn) {
  if (sample > 0) {
    const glm::dquat last(rows[3][sample - 1], rows[0][sample - 1], rows[1][sample - 1],
                          rows[2][sample - 1]);
    if (glm::dot(turn, last) < 0) turn = -turn;
  }
  put(rows, sample, {turn.x, turn.y, turn.z});
  rows[3][sample] = static_cast<float>(turn.w);
}

glm::dvec3 unit_factors(const glm::dmat4& matrix, const glm::dvec3& scale, bool parent_mirrors) {
  glm::dvec3 factors(0);
  for (int axis = 0; axis < 3; ++axis) {
    const double length = glm::length(glm::dvec3(matrix[axis]));
    if (length > 1e-9) factors[axis] = ((scale[axis] < 0) != parent_mirrors ? -1 : 1) / length;
  }
  return factors;
}

/// Least squares over the children and the joint's own shell, which the same turn disturbs.
glm::dvec3 aim(const Rig::Joint& joint, const std::vector<glm::dmat4>& matrices,
               std::size_t index) {
  glm::dvec3 sum(0);
  double weight = 1e-12;
  for (const std::size_t child : joint.children) {
    const glm::dvec3 bone(matrices[child][3] - matrices[index][3]);
    const glm::dvec3 shell = glm::dvec3(matrices[index][0]) * double{joint.shell[0]};
    sum += bone;
    weight += glm::dot(bone, bone) + 3 * glm::dot(shell, shell);
  }
  return sum / weight;
}

}  // namespace

Motion::Motion(const Rig& rig, const Span& span, std::size_t per_segment)
    : rig_(rig),
      span_(span),
      per_segment_(per_segment),
      table_(rig.layout.joints * motion_rows + rig.layout.morphs, span.segments * per_segment + 1) {
  const std::size_t last = span.segments * per_segment;
  for (std::size_t sample = 0; sample <= last; ++sample) {
    record(sample, rig.whole_pose(span.source_time(sample, last)));
  }
}

void Motion::record(std::size_t sample, const source::Pose& pose) {
  const std::vector<glm::dmat4> matrices = source::model_matrices(rig_.model, pose);
  for (std::size_t j = 0; j < matrices.size(); ++j) {
    const Rig::Joint& joint = rig_.joints[j];
    const source::Transform& rest = rig_.rest.joints[j];
    const source::Transform& local = pose.joints[j];
    const Rows rows = table_.rows(j * motion_rows);

    glm::dvec3 unit(joint.scale_unit.x, joint.scale_unit.y, joint.scale_unit.z);
    unit = glm::mix(unit, glm::dvec3(1), glm::equal(unit, glm::dvec3(0)));
    put_rotation(rows.from(detail::rotation_x), sample,
                 glm::normalize(glm::conjugate(rest.rotation) * local.rotation));
    put(rows.from(detail::position_x), sample, local.position - rest.position);
    put(rows.from(detail::scale_x), sample, (local.scale - rest.scale) / unit);

    const Matrix matrix = source::to_runtime(matrices[j]);
    for (std::size_t cell = 0; cell < 12; ++cell)
      rows[matrix_rows + cell][sample] = matrix.rows[cell / 4][cell % 4];
    for (const auto& row : matrix.rows) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        extent_ = std::max(extent_, std::abs(row[3]) + std::abs(row[axis]) * joint.shell[axis]);
    }
    const bool parent_mirrors =
        joint.parent >= 0 && glm::determinant(glm::dmat3(matrices[joint.parent])) < 0;
    put(rows.from(unit_rows), sample, unit_factors(matrices[j], local.scale, parent_mirrors));
    put(rows.from(aim_rows), sample, aim(joint, matrices, j));
  }
  const Rows weights = table_.rows(matrices.size() * motion_rows);
  for (std::size_t morph = 0; morph < pose.morphs.size(); ++morph) {
    weights[morph][sample] = static_cast<float>(pose.morphs[morph] - rig_.rest.morphs[morph]);
  }
}

}  // namespace animkiln::importers
