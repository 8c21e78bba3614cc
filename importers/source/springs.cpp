#include "importers/source/springs.h"

namespace animkiln::source {

void add_spring_tree(Model& model, int root, const SpringBone& settings, double tail) {
  const std::vector<glm::dmat4> rest = model_matrices(model, rest_pose(model));
  const int count = static_cast<int>(model.joints.size());
  for (int joint = root; joint == root || (joint < count && model.joints[joint].parent >= root);
       ++joint) {
    SpringBone bone = settings;
    bone.joint = bone.tail_joint = model.joints[joint].name;
    if (joint + 1 < count && model.joints[joint + 1].parent == joint) {
      bone.tail_joint = model.joints[joint + 1].name;
    } else {
      const int parent = model.joints[joint].parent;
      const glm::dvec4 onward =
          rest[joint][3] - (parent < 0 ? glm::dvec4(0, 0, 0, 1) : rest[parent][3]);
      bone.tail_offset =
          to_runtime(glm::dvec3(glm::inverse(rest[joint]) * onward * (tail / glm::length(onward))));
      if (!is_finite(bone.tail_offset) || tail == 0) continue;
    }
    model.springs.push_back(std::move(bone));
  }
}

}  // namespace animkiln::source
