#include "importers/motion/hierarchy.h"

#include <algorithm>

namespace animkiln::importers {

std::vector<int> chain_to(const source::Model& model, int joint, int above) {
  std::vector<int> chain;
  for (; joint > above; joint = model.joints[joint].parent) chain.push_back(joint);
  std::reverse(chain.begin(), chain.end());
  return chain;
}

bool descends_from(const source::Model& model, int joint, int ancestor) {
  while (joint > ancestor) joint = model.joints[joint].parent;
  return joint == ancestor;
}

int common_ancestor(const source::Model& model, int a, int b) {
  while (a != b) {
    int& later = a > b ? a : b;
    later = model.joints[later].parent;
  }
  return a;
}

double size_below(const source::Model& model, const std::vector<glm::dmat4>& matrices, int joint) {
  glm::dvec3 low = matrices[joint][3], high = low;
  for (int below = joint + 1; below < std::ssize(matrices) && model.joints[below].parent >= joint;
       ++below) {
    low = glm::min(low, glm::dvec3(matrices[below][3]));
    high = glm::max(high, glm::dvec3(matrices[below][3]));
  }
  return glm::distance(low, high);
}

std::vector<bool> skinned_joints(const source::Model& model) {
  std::vector<bool> skinned(model.joints.size());
  for (const source::Skin& skin : model.skins) {
    for (const int joint : skin.joints) skinned[joint] = true;
  }
  return skinned;
}

glm::dmat4 model_matrix(const std::vector<int>& chain, const source::Pose& pose) {
  glm::dmat4 matrix(1);
  for (const int joint : chain) matrix *= to_matrix(pose.joints[joint]);
  return matrix;
}

}  // namespace animkiln::importers
