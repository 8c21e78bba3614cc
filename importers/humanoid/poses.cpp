#include "importers/humanoid/poses.h"

#include <algorithm>
#include <cmath>

namespace animkiln::importers::humanoid {
namespace {

/// Places the largest skin's joints as they were bound, with its top joint where it rests. Other
/// joints keep their rest transforms.
std::vector<glm::dmat4> bind_matrices(const source::Model& model,
                                      const std::vector<glm::dmat4>& rest) {
  const source::Skin& skin = *std::ranges::max_element(
      model.skins, {}, [](const source::Skin& each) { return each.joints.size(); });
  std::vector<const glm::dmat4*> inverse_binds(rest.size());
  for (std::size_t i = 0; i < std::min(skin.joints.size(), skin.inverse_binds.size()); ++i) {
    inverse_binds[skin.joints[i]] = &skin.inverse_binds[i];
  }
  std::vector<glm::dmat4> matrices = rest;
  std::optional<glm::dmat4> to_model;
  for (std::size_t joint = 0; joint < rest.size(); ++joint) {
    const source::Joint& read = model.joints[joint];
    if (inverse_binds[joint] != nullptr) {
      if (!to_model) to_model = rest[joint] * *inverse_binds[joint];
      matrices[joint] = *to_model * glm::inverse(*inverse_binds[joint]);
    } else if (read.parent >= 0) {
      matrices[joint] = matrices[read.parent] * source::to_matrix(read.rest);
    }
  }
  return matrices;
}

void add_if_finite(const std::vector<glm::dmat4>& matrices, std::vector<Positions>& poses) {
  Positions positions;
  for (const glm::dmat4& matrix : matrices) {
    positions.emplace_back(matrix[3]);
    if (!std::isfinite(glm::length(positions.back()))) return;
  }
  poses.push_back(std::move(positions));
}

}  // namespace

std::vector<Positions> telling_poses(const source::Model& model) {
  std::vector<Positions> poses;
  source::Pose pose = source::rest_pose(model);
  const std::vector<glm::dmat4> rest = source::model_matrices(model, pose);
  if (!model.skins.empty()) add_if_finite(bind_matrices(model, rest), poses);
  add_if_finite(rest, poses);
  if (model.skins.empty() && !model.clips.empty() && model.clips[0].sample) {
    for (const double fraction : {0.0, 0.5, 1.0}) {
      model.clips[0].sample(fraction * model.clips[0].duration, pose);
      add_if_finite(source::model_matrices(model, pose), poses);
    }
  }
  return poses;
}

}  // namespace animkiln::importers::humanoid
