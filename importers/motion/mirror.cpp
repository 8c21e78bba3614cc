#include "importers/motion/mirror.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <unordered_map>

#include "importers/humanoid/joint_names.h"
#include "importers/motion/hierarchy.h"
#include "importers/motion/rotation.h"

namespace animkiln::importers {
namespace {

glm::dvec3 across_x(const glm::dvec3& vector) { return {-vector.x, vector.y, vector.z}; }
glm::dquat across_x(const glm::dquat& q) { return {q.w, q.x, -q.y, -q.z}; }

/// Pairs the items that are still free, where each has the other's name but for its side.
template <class Named>
void pair_by_name(const std::vector<Named>& items, std::vector<int>& partners) {
  std::unordered_map<std::string_view, int> by_name;
  for (int i = 0; i < std::ssize(items); ++i) by_name.emplace(items[i].name, i);
  for (int i = 0; i < std::ssize(items); ++i) {
    const std::optional<std::string> opposite = opposite_name(items[i].name);
    const auto other = opposite ? by_name.find(*opposite) : by_name.end();
    if (other == by_name.end() || partners[i] >= 0 || partners[other->second] >= 0) continue;
    partners[i] = other->second;
    partners[other->second] = i;
  }
}

void pair_the_rest_with_themselves(std::vector<int>& partners) {
  for (int i = 0; i < std::ssize(partners); ++i) {
    if (partners[i] < 0) partners[i] = i;
  }
}

/// The reference pose of a rig that is no humanoid, in a frame whose X runs between its sides.
ReferencePose creature_reference(const source::Model& model) {
  const source::Pose pose = bound_or_rest_pose(model);
  const ReferencePose plain(model, pose, no_rotation);
  std::vector<int> partners(model.joints.size(), -1);
  pair_by_name(model.joints, partners);
  glm::dvec3 spread(0);
  for (int joint = 0; joint < plain.size(); ++joint) {
    if (partners[joint] >= 0)
      spread += glm::abs(plain.position(joint) - plain.position(partners[joint]));
  }
  return {model, pose, spread.z > spread.x ? about_y(std::numbers::pi / 2) : no_rotation};
}

}  // namespace

Mirror::Mirror(const source::Model& model, const Body* body)
    : reference_(body != nullptr ? body->reference : creature_reference(model)),
      t_pose_(body != nullptr ? body->t_pose : std::vector(model.joints.size(), no_rotation)),
      partners_(model.joints.size(), -1),
      morph_partners_(model.morphs.size(), -1),
      keeps_local_(model.joints.size()),
      carries_body_(model.joints.size()) {
  const int count = reference_.size();
  if (body != nullptr) {
    pair_by_role(body->roles);
    for (const int joint : chain_to(model, body->roles[Trunk::hips])) carries_body_[joint] = true;
  }
  pair_by_name(model.joints, partners_);
  pair_by_name(model.morphs, morph_partners_);

  double size = 0, pairs = 0;
  for (int joint = 0; joint < count; ++joint) {
    size = std::max(size, glm::distance(reference_.position(joint), reference_.position(0)));
    if (partners_[joint] < 0 || partners_[joint] == joint) continue;
    centre_ += (reference_.position(joint).x - centre_) / ++pairs;
  }
  const double tolerance = 0.02 * size;
  if (std::abs(centre_) < tolerance) centre_ = 0;
  pair_by_position(tolerance);

  std::vector<bool> has_children(count), holds_mesh(count);
  for (const source::Mesh& mesh : model.meshes) holds_mesh[mesh.joint] = true;
  for (const source::Joint& joint : model.joints) {
    if (joint.parent >= 0) has_children[joint.parent] = true;
  }
  for (int joint = 0; joint < count; ++joint) {
    if (partners_[joint] >= 0) continue;
    const int parent = reference_.parent(joint);
    keeps_local_[joint] = parent >= 0 && (keeps_local_[parent] ||
                                          (partners_[parent] >= 0 && partners_[parent] != parent));
    const bool is_prop = holds_mesh[joint] && !has_children[joint];
    if (!is_prop && !model.joints[joint].helper &&
        std::abs(reference_.position(joint).x - centre_) > tolerance) {
      unpaired_.push_back(joint);
    }
  }
  pair_the_rest_with_themselves(partners_);
  pair_the_rest_with_themselves(morph_partners_);
}

void Mirror::pair_by_role(const source::Humanoid& roles) {
  for (int number = 0; number < source::Role::count; ++number) {
    const source::Role role(number);
    if (roles[role] >= 0) partners_[roles[role]] = roles[role.opposite()];
  }
}

/// A counterpart hangs from the counterpart of the joint's parent, at the reflected place.
void Mirror::pair_by_position(double tolerance) {
  const int count = reference_.size();
  const auto partner_or_self = [&](int joint) {
    return joint < 0 || partners_[joint] < 0 ? joint : partners_[joint];
  };
  for (int joint = 0; joint < count; ++joint) {
    if (partners_[joint] >= 0) continue;
    const int parent = reference_.parent(joint), other_parent = partner_or_self(parent);
    const glm::dvec3 wanted = across_x(reference_.position(joint)) + x_axis * (2 * centre_);
    int best = -1;
    double nearest = tolerance;
    // Starting with itself, a joint on the centre plane is its own nearest.
    for (int other = joint; other < count; ++other) {
      const double distance = glm::distance(reference_.position(other), wanted);
      if (partners_[other] >= 0 || reference_.parent(other) != other_parent || distance >= nearest)
        continue;
      best = other;
      nearest = distance;
    }
    if (best < 0) continue;
    partners_[joint] = best;
    partners_[best] = joint;
  }
}

/// Each axis takes the stretch of the partner's axis that lies along its reflection.
glm::dvec3 Mirror::reflect_scale(int joint, const source::Pose& pose) const {
  const int other = partners_[joint];
  const glm::dvec3 &now = pose.joints[other].scale, &before = reference_.local(other).scale;
  glm::dvec3 scale = reference_.local(joint).scale;
  if (now == before) return scale;
  const glm::dmat3 ours = reference_.axes(joint), theirs = reference_.axes(other);
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 reflected = across_x(t_pose_[joint] * ours[axis]);
    const glm::dvec3 along = glm::abs((glm::conjugate(t_pose_[other]) * reflected) * theirs);
    const int match = along.x >= std::max(along.y, along.z) ? 0 : along.y >= along.z ? 1 : 2;
    scale[axis] = before[match] == 0 ? now[match] : scale[axis] * now[match] / before[match];
  }
  return scale;
}

source::Pose Mirror::reflect(const source::Pose& pose) const {
  const RelativePose source = reference_.relative(pose);
  RelativePose mirrored = source;
  source::Pose result = pose;
  const auto t_pose_of = [&](int joint) { return joint < 0 ? no_rotation : t_pose_[joint]; };
  for (int joint = 0; joint < reference_.size(); ++joint) {
    const int other = partners_[joint], parent = reference_.parent(joint);
    if (keeps_local_[joint]) {
      mirrored.rotations[joint] = mirrored.rotations[parent] *
                                  glm::conjugate(source.rotations[parent]) *
                                  source.rotations[joint];
      continue;
    }
    mirrored.rotations[joint] =
        across_x(source.rotations[other] * glm::conjugate(t_pose_[other])) * t_pose_[joint];
    glm::dvec3 slide = reference_.slide(other, pose.joints[other].position);
    slide =
        glm::conjugate(t_pose_of(parent)) * across_x(t_pose_of(reference_.parent(other)) * slide);
    if (carries_body_[joint]) {
      mirrored.positions[joint] = across_x(source.positions[joint]) + x_axis * (2 * centre_);
      slide = reference_.slide_to(joint, mirrored.positions[joint], mirrored);
    }
    result.joints[joint] = {reference_.local_position(joint, slide),
                            reference_.local_rotation(joint, mirrored.rotations),
                            reflect_scale(joint, pose)};
  }
  for (std::size_t i = 0; i < pose.morphs.size(); ++i)
    result.morphs[i] = pose.morphs[morph_partners_[i]];
  return result;
}

void mirror_clip(std::shared_ptr<const Mirror> mirror, source::Clip& clip) {
  for (int& joint : clip.animated_joints) joint = mirror->partner(joint);
  std::sort(clip.animated_joints.begin(), clip.animated_joints.end());
  clip.sample = [inner = std::move(clip.sample), mirror = std::move(mirror)](double time,
                                                                             source::Pose& pose) {
    inner(time, pose);
    pose = mirror->reflect(pose);
  };
}

}  // namespace animkiln::importers
