#include "importers/compress/rig.h"

#include <algorithm>
#include <cmath>

namespace animkiln::importers {

double Rig::Joint::shell_error(const glm::dmat4x3& off) const {
  double largest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 point = off[3] + off[axis] * double{shell[axis]};
    const double squared = glm::dot(point, point);
    if (!(squared < past_measuring * past_measuring)) return past_measuring;
    largest = std::max(largest, squared);
  }
  return std::sqrt(largest);
}

Rig::Rig(const source::Model& source_model, const source::Clip& source_clip,
         const CompressSettings& settings)
    : model(source_model),
      clip(source_clip),
      rest(source::rest_pose(model)),
      layout{model.joints.size(), model.morphs.size()},
      joints(model.joints.size()) {
  const std::vector<glm::dmat4> matrices = source::model_matrices(model, rest);
  for (std::size_t j = 0; j < joints.size(); ++j) {
    Joint& joint = joints[j];
    joint = {.parent = model.joints[j].parent,
             .subtree_end = j + 1,
             .farthest = j,
             .rest = to_runtime(rest.joints[j])};
    joint.scale_unit = clip.additive ? joint.rest.scale : Vec3{1, 1, 1};
    if (joint.parent >= 0) joints[joint.parent].children.push_back(j);
    const double shell = (j < settings.shell_mm.size() ? settings.shell_mm[j] : 30) / 1000;
    for (int axis = 0; axis < 3; ++axis) {
      const double rest_scale = glm::length(glm::dvec3(matrices[j][axis]));
      joint.shell[axis] = static_cast<float>(rest_scale > 1e-9 ? shell / rest_scale : shell);
    }
  }

  std::vector<double> reach(joints.size());
  for (std::size_t j = joints.size(); j-- > 0;) {
    const int parent = joints[j].parent;
    if (parent < 0) continue;
    joints[parent].subtree_end = std::max(joints[parent].subtree_end, joints[j].subtree_end);
    const double chain = reach[j] + glm::distance(matrices[j][3], matrices[parent][3]);
    if (chain <= reach[parent]) continue;
    reach[parent] = chain;
    joints[parent].farthest = joints[j].farthest;
  }
}

source::Pose Rig::whole_pose(double time) const {
  source::Pose pose = rest;
  clip.sample(time, pose);
  if (!clip.additive) return pose;
  for (std::size_t j = 0; j < joints.size(); ++j) {
    const source::Transform& base = rest.joints[j];
    source::Transform& joint = pose.joints[j];
    joint = {base.position + joint.position, base.rotation * joint.rotation,
             base.scale * joint.scale};
  }
  for (std::size_t morph = 0; morph < pose.morphs.size(); ++morph)
    pose.morphs[morph] += rest.morphs[morph];
  return pose;
}

}  // namespace animkiln::importers
