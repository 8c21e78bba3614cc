#include "importers/humanoid/skeleton.h"

#include <algorithm>

namespace animkiln::importers::humanoid {
namespace {

void mark_skinned(const source::Model& model, std::vector<Bone>& bones) {
  if (model.skins.empty()) return;
  for (Bone& bone : bones) bone.in_skin = false;
  for (const source::Skin& skin : model.skins) {
    for (const int joint : skin.joints) bones[joint].in_skin = true;
  }
}

void mark_weighted(const source::Model& model, std::vector<Bone>& bones) {
  const auto is_skinned = [](const source::Mesh& mesh) { return mesh.skin >= 0; };
  if (std::ranges::none_of(model.meshes, is_skinned)) return;
  for (Bone& bone : bones) bone.moves_mesh = false;
  for (const source::Mesh& mesh : model.meshes) {
    if (!is_skinned(mesh)) {
      bones[mesh.joint].moves_mesh = true;
      continue;
    }
    const std::vector<int>& joints = model.skins[mesh.skin].joints;
    for (std::size_t i = 0; i < std::min(mesh.bones.size(), mesh.weights.size()); ++i) {
      if (mesh.weights[i] > 0 && mesh.bones[i] < joints.size()) {
        bones[joints[mesh.bones[i]]].moves_mesh = true;
      }
    }
  }
}

void mark_anchors(const source::Humanoid& anchors, std::vector<Bone>& bones) {
  using source::Role;
  for (int number = 0; number < Role::count; ++number) {
    const Role role(number);
    if (anchors[role] < 0) continue;
    Bone& bone = bones[anchors[role]];
    bone.anchored = true;
    bone.hint = {.parts = part_of_role(role)};
    if (role.opposite().index == number) continue;
    bone.hint.side = number < role.opposite().index ? source::Side::left : source::Side::right;
  }
}

bool may_be_body(const Bone& bone) { return !bone.hint.accessory && !bone.hint.control; }

}  // namespace

Skeleton::Skeleton(const source::Model& model, const source::Humanoid& anchors)
    : bones_(model.joints.size()) {
  std::vector<int> real(bones_.size());  // Each joint, or for a helper the joint above it.
  for (int joint = 0; joint < size(); ++joint) {
    const source::Joint& read = model.joints[joint];
    const int parent = read.parent < 0 ? -1 : real[read.parent];
    real[joint] = read.helper ? parent : joint;
    bones_[joint].last_descendant = joint;
    if (read.helper) continue;
    bones_[joint].parent = parent;
    bones_[joint].hint = hint_of_name(read.name);
    if (parent >= 0) bones_[parent].children.push_back(joint);
  }
  mark_skinned(model, bones_);
  mark_weighted(model, bones_);
  for (int joint = size() - 1; joint >= 0; --joint) {
    Bone& bone = bones_[joint];
    // "spine_top" and "leg_top" are no end markers.
    if (bone.levels_below > 1) bone.hint.end = false;
    if (bone.parent < 0) continue;
    Bone& parent = bones_[bone.parent];
    parent.last_descendant = std::max(parent.last_descendant, bone.last_descendant);
    parent.levels_below = std::max(parent.levels_below, bone.levels_below + 1);
    parent.moves_mesh = parent.moves_mesh || bone.moves_mesh;
  }
  mark_anchors(anchors, bones_);
}

void Skeleton::set_pose(const std::vector<glm::dvec3>& positions) {
  for (int joint = size() - 1; joint >= 0; --joint) {
    bones_[joint].position = positions[joint];
    const int child = main_child(joint);
    bones_[joint].reach = child < 0 ? 0 : distance(joint, child) + bones_[child].reach;
  }
}

int Skeleton::common_ancestor(int a, int b) const {
  while (a >= 0 && a != b && !is_above(a, b)) a = bones_[a].parent;
  return a;
}

std::vector<int> Skeleton::between(int ancestor, int joint) const {
  std::vector<int> path;
  if (!is_above(ancestor, joint)) return path;
  for (int at = bones_[joint].parent; at > ancestor; at = bones_[at].parent) path.push_back(at);
  std::ranges::reverse(path);
  return path;
}

int Skeleton::main_child(int joint) const {
  int best = -1;
  double farthest = -1;
  for (const int child : bones_[joint].children) {
    const double reach = distance(joint, child) + bones_[child].reach;
    if (!may_be_body(bones_[child]) || reach <= farthest) continue;
    best = child;
    farthest = reach;
  }
  return best;
}

int Skeleton::tip(int joint) const {
  for (int child = joint; child >= 0; child = main_child(joint)) joint = child;
  return joint;
}

double suitability(const Bone& bone, Parts part) {
  const NameHint& hint = bone.hint;
  const bool fits = (hint.parts & part) != 0;
  if (bone.anchored) return fits ? 50 : -50;
  double score = 0;
  if (hint.parts != 0) score += fits ? 2 : -2;
  if (hint.accessory) score -= 5;
  if (hint.twist || hint.control || hint.end) score -= 3.5;
  if (hint.deform) score += 0.5;
  if (!bone.in_skin) score -= 0.5;
  if (!bone.moves_mesh) score -= 1.5;
  return score;
}

}  // namespace animkiln::importers::humanoid
