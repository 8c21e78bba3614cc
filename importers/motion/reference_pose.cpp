#include "importers/motion/reference_pose.h"

#include <algorithm>
#include <cmath>

#include "importers/motion/hierarchy.h"
#include "importers/motion/rotation.h"

namespace animkiln::importers {
namespace {

bool is_invertible(const glm::dmat3& basis) { return std::isnormal(glm::determinant(basis)); }

glm::dvec3 signs(const glm::dvec3& scale) {
  return {std::copysign(1.0, scale.x), std::copysign(1.0, scale.y), std::copysign(1.0, scale.z)};
}

glm::dmat3 scaled(glm::dmat3 basis, const glm::dvec3& scale) {
  for (int axis = 0; axis < 3; ++axis) basis[axis] *= scale[axis];
  return basis;
}

}  // namespace

ReferencePose::ReferencePose(const source::Model& model, source::Pose pose, const glm::dquat& frame)
    : pose_(std::move(pose)), frame_(frame) {
  const glm::dmat3 turn = glm::mat3_cast(frame);
  const std::vector<glm::dmat4> matrices = model_matrices(model, pose_);
  for (const source::Joint& joint : model.joints) {
    const int parent = joint.parent;
    positions_.push_back(turn * glm::dvec3(matrices[parents_.size()][3]));
    parent_bases_.push_back(parent < 0 ? turn : turn * glm::dmat3(matrices[parent]));
    parent_axes_.push_back(parent < 0 ? turn : axes(parent));
    parents_.push_back(parent);
  }
}

glm::dmat3 ReferencePose::axes(int joint) const {
  const source::Transform& own = local(joint);
  return scaled(parent_axes_[joint] * glm::mat3_cast(own.rotation), signs(own.scale));
}

glm::dvec3 ReferencePose::offset(int joint, const glm::dvec3& point) const {
  return parent_bases_[joint] * (local(joint).rotation * (local(joint).scale * point));
}

RelativePose ReferencePose::relative(const source::Pose& pose) const {
  RelativePose result{std::vector<glm::dquat>(size()), std::vector<glm::dvec3>(size())};
  std::vector<glm::dmat4> matrices(size());
  const glm::dmat4 top = glm::mat4_cast(frame_);
  for (int joint = 0; joint < size(); ++joint) {
    const int above = parents_[joint];
    const source::Transform& now = pose.joints[joint];
    const glm::dquat change =
        change_basis(parent_axes_[joint], now.rotation * glm::conjugate(local(joint).rotation));
    result.rotations[joint] = above < 0 ? change : result.rotations[above] * change;
    matrices[joint] = (above < 0 ? top : matrices[above]) * to_matrix(now);
    result.positions[joint] = matrices[joint][3];
  }
  return result;
}

glm::dquat ReferencePose::local_rotation(int joint,
                                         const std::vector<glm::dquat>& rotations) const {
  const int above = parents_[joint];
  const glm::dquat change =
      above < 0 ? rotations[joint] : glm::conjugate(rotations[above]) * rotations[joint];
  return glm::normalize(change_basis(glm::transpose(parent_axes_[joint]), change) *
                        local(joint).rotation);
}

glm::dvec3 ReferencePose::slide(int joint, const glm::dvec3& local_position) const {
  return parent_bases_[joint] * (local_position - local(joint).position);
}

glm::dvec3 ReferencePose::local_position(int joint, const glm::dvec3& slide) const {
  const glm::dmat3& basis = parent_bases_[joint];
  return local(joint).position +
         (is_invertible(basis) ? glm::inverse(basis) * slide : glm::dvec3(0));
}

glm::dvec3 ReferencePose::slide_to(int joint, const glm::dvec3& place,
                                   const RelativePose& pose) const {
  const int above = parents_[joint];
  const glm::dvec3 way = place - this->place(joint, pose);
  return above < 0 ? way : glm::conjugate(pose.rotations[above]) * way;
}

glm::dvec3 ReferencePose::place(int joint, const RelativePose& pose,
                                const glm::dvec3& slide) const {
  const int above = parents_[joint];
  if (above < 0) return positions_[joint] + slide;
  return pose.positions[above] +
         pose.rotations[above] * (positions_[joint] - positions_[above] + slide);
}

std::vector<std::optional<glm::dmat4>> bind_matrices(const source::Model& model) {
  std::vector<const source::Skin*> skins;
  for (const source::Skin& skin : model.skins) {
    // A glTF skin without matrices has every joint at the origin, which is no pose.
    const auto& matrices = skin.inverse_binds;
    if (std::adjacent_find(matrices.begin(), matrices.end(), std::not_equal_to()) != matrices.end())
      skins.push_back(&skin);
  }
  if (skins.empty()) return {};
  std::stable_sort(skins.begin(), skins.end(), [](const auto* a, const auto* b) {
    return a->joints.size() > b->joints.size();
  });

  std::vector<std::optional<glm::dmat4>> bind(model.joints.size());
  for (const source::Skin* skin : skins) {
    // Each mesh has a space of its own. A joint that an earlier skin shares ties it to the first.
    std::optional<glm::dmat4> to_first;
    if (skin == skins.front()) to_first = glm::dmat4(1);
    for (std::size_t slot = 0; slot < skin->joints.size() && !to_first; ++slot) {
      if (const auto& known = bind[skin->joints[slot]])
        to_first = *known * skin->inverse_binds[slot];
    }
    for (std::size_t slot = 0; slot < skin->joints.size() && to_first; ++slot) {
      const glm::dmat4& inverse = skin->inverse_binds[slot];
      std::optional<glm::dmat4>& joint = bind[skin->joints[slot]];
      if (!joint && is_invertible(glm::dmat3(inverse))) joint = *to_first * glm::inverse(inverse);
    }
  }
  return bind;
}

source::Pose pose_as_bound(const source::Model& model,
                           const std::vector<std::optional<glm::dmat4>>& bind,
                           const glm::dmat4& to_model, int placed) {
  source::Pose pose = rest_pose(model);
  std::vector<glm::dmat4> matrices(bind.size());
  for (int joint = 0; joint < std::ssize(bind); ++joint) {
    const int above = model.joints[joint].parent;
    const glm::dmat4 parent = above < 0 ? glm::dmat4(1) : matrices[above];
    source::Transform& local = pose.joints[joint];
    if (joint >= placed && bind[joint] && is_invertible(glm::dmat3(parent))) {
      const glm::dmat4 wanted = glm::inverse(parent) * to_model * *bind[joint];
      const glm::dmat3 unmirrored = scaled(glm::dmat3(wanted), signs(local.scale));
      if (glm::determinant(unmirrored) > 0) {
        local.rotation = source::to_transform(glm::dmat4(unmirrored)).rotation;
      }
      if (joint == placed) local.position = wanted[3];
    }
    matrices[joint] = parent * to_matrix(local);
  }
  return pose;
}

source::Pose bound_or_rest_pose(const source::Model& model) {
  const std::vector<std::optional<glm::dmat4>> bind = bind_matrices(model);
  const auto top =
      std::find_if(bind.begin(), bind.end(), [](const auto& m) { return m.has_value(); });
  if (top == bind.end()) return rest_pose(model);
  const auto joint = static_cast<int>(top - bind.begin());
  const glm::dmat4 at_rest = model_matrix(chain_to(model, joint), rest_pose(model));
  return pose_as_bound(model, bind, at_rest * glm::inverse(**top), joint);
}

}  // namespace animkiln::importers
