#include "importers/process/helper_joints.h"

#include <memory>
#include <utility>

namespace animkiln::importers {

void insert_helpers(source::Model& model, const std::vector<bool>& marked) {
  const auto moved_to = std::make_shared<std::vector<int>>();
  const auto renumber = [&](int& joint) {
    if (joint >= 0 && joint < std::ssize(*moved_to)) joint = (*moved_to)[joint];
  };
  std::vector<source::Joint> joints;
  for (source::Joint& joint : model.joints) {
    renumber(joint.parent);
    if (marked[moved_to->size()]) {
      joints.push_back({.name = helper_name(joint.name), .parent = joint.parent, .helper = true});
      joint.parent = static_cast<int>(joints.size()) - 1;
    }
    moved_to->push_back(static_cast<int>(joints.size()));
    joints.push_back(std::move(joint));
  }
  model.joints = std::move(joints);

  for (source::Mesh& mesh : model.meshes) renumber(mesh.joint);
  for (source::Skin& skin : model.skins) {
    for (int& joint : skin.joints) renumber(joint);
  }
  for (source::Clip& clip : model.clips) {
    for (int& joint : clip.animated_joints) renumber(joint);
    clip.sample = [inner = std::move(clip.sample), moved_to](double time, source::Pose& pose) {
      source::Pose before{std::vector<source::Transform>(moved_to->size()), pose.morphs};
      inner(time, before);
      pose.joints.assign(pose.joints.size(), {});
      for (std::size_t i = 0; i < before.joints.size(); ++i) {
        pose.joints[(*moved_to)[i]] = before.joints[i];
      }
      pose.morphs = std::move(before.morphs);
    };
  }
}

}  // namespace animkiln::importers
