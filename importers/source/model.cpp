#include "importers/source/model.h"

namespace animkiln::source {

Pose rest_pose(const Model& model) {
  Pose pose;
  for (const Joint& joint : model.joints) pose.joints.push_back(joint.rest);
  for (const Morph& morph : model.morphs) pose.morphs.push_back(morph.rest);
  return pose;
}

std::vector<glm::dmat4> model_matrices(const Model& model, const Pose& pose) {
  std::vector<glm::dmat4> matrices(model.joints.size());
  for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
    const int parent = model.joints[joint].parent;
    const glm::dmat4 local = to_matrix(pose.joints[joint]);
    matrices[joint] = parent < 0 ? local : matrices[parent] * local;
  }
  return matrices;
}

}  // namespace animkiln::source
