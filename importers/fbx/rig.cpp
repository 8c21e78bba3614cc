#include "importers/fbx/rig.h"

#include <algorithm>
#include <cmath>

#include "importers/process/helper_joints.h"

namespace animkiln::importers::fbx {
namespace {

// A hundredth of a millimetre at the end of a metre.
constexpr double least_shear = 1e-5;
constexpr double least_undone_scale = 1e-6;

/// FBX keeps a node's scale apart from the rest of its matrix, so that children can leave it out.
struct Scales {
  glm::dvec3 inherited{1};
  glm::dvec3 whole{1};  ///< The inherited scale times the node's own.
};

std::vector<Scales> scales_of(const std::vector<Node>& nodes,
                              std::span<const source::Transform> locals) {
  std::vector<Scales> scales(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    Scales& own = scales[i];
    if (node.parent >= 0 && node.inherit != Inherit::plain) {
      const Scales& parent = scales[node.parent];
      own.inherited = node.inherit == Inherit::along_own_axes ? parent.whole : parent.inherited;
    }
    own.whole = own.inherited * locals[i].scale;
    for (int axis = 0; axis < 3 && node.scale_is_undone; ++axis) {
      if (std::abs(own.whole[axis]) < least_undone_scale) own.whole[axis] = least_undone_scale;
    }
  }
  return scales;
}

/// A parent's inverse scale as a turned child sees it. Off the diagonal is shear.
glm::dmat3 undone_in_child(const glm::dvec3& parent_scale, const glm::dquat& rotation) {
  const glm::dmat3 turn = glm::mat3_cast(rotation);
  return glm::transpose(turn) *
         glm::dmat3(turn[0] / parent_scale, turn[1] / parent_scale, turn[2] / parent_scale);
}

bool is_uneven(const glm::dvec3& scale) {
  const double spread = std::max(std::abs(scale.x - scale.y), std::abs(scale.x - scale.z));
  return spread > least_shear * std::abs(scale.x);
}

bool has_shear(const glm::dmat3& m) {
  const double least = std::min({std::abs(m[0][0]), std::abs(m[1][1]), std::abs(m[2][2])});
  return std::max({std::abs(m[0][1]), std::abs(m[0][2]), std::abs(m[1][2])}) > least_shear * least;
}

void turn_into_our_axes(source::Transform& root, glm::dmat3 axes) {
  root.position = axes * root.position;
  if (glm::determinant(axes) < 0) {
    // A mirror is a turn and a negative X scale, which the root's rotation has to be moved past.
    axes[0] = -axes[0];
    root.rotation = {root.rotation.w, root.rotation.x, -root.rotation.y, -root.rotation.z};
    root.scale.x = -root.scale.x;
  }
  root.rotation = glm::quat_cast(axes) * root.rotation;
}

}  // namespace

std::vector<source::Transform> Rig::rest_locals() const {
  std::vector<source::Transform> locals;
  locals.reserve(nodes.size());
  for (const Node& node : nodes) locals.push_back(local_transform(node.rest));
  return locals;
}

void Rig::add_helpers_for(std::span<const source::Transform> locals,
                          const std::vector<bool>& turning) {
  const std::vector<Scales> scales = scales_of(nodes, locals);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    Node& node = nodes[i];
    if (node.parent < 0 || node.inherit == Inherit::plain || node.has_helper) continue;
    const glm::dvec3& parent = scales[node.parent].whole;
    node.has_helper =
        is_uneven(parent) && (turning[i] || has_shear(undone_in_child(parent, locals[i].rotation)));
  }
}

std::vector<source::Joint> Rig::make_joints() {
  std::vector<source::Joint> joints;
  for (Node& node : nodes) {
    int parent = node.parent < 0 ? -1 : nodes[node.parent].joint;
    if (node.has_helper) {
      joints.push_back({.name = helper_name(node.name), .parent = parent, .helper = true});
      parent = static_cast<int>(joints.size()) - 1;
    }
    node.joint = static_cast<int>(joints.size());
    joints.push_back({.name = node.name, .parent = parent});
  }
  std::vector<source::Transform> rest(joints.size());
  to_joints(rest_locals(), rest);
  for (std::size_t i = 0; i < joints.size(); ++i) joints[i].rest = rest[i];
  return joints;
}

void Rig::to_joints(std::span<const source::Transform> locals,
                    std::span<source::Transform> joints) const {
  const std::vector<Scales> scales = scales_of(nodes, locals);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    source::Transform joint{locals[i].position, locals[i].rotation, scales[i].whole};
    if (node.parent < 0) {
      joint.position *= metres;
      joint.scale *= metres / node.metres;
      turn_into_our_axes(joint, axes);
    } else {
      joint.position *= node.metres;
      const glm::dvec3& parent = scales[node.parent].whole;
      if (node.has_helper) {
        joints[node.joint - 1] = {.scale = 1.0 / parent};
        joint.position *= parent;
      } else if (node.inherit != Inherit::plain) {
        const glm::dmat3 undone = undone_in_child(parent, joint.rotation);
        joint.scale *= glm::dvec3(undone[0][0], undone[1][1], undone[2][2]);
      }
    }
    joints[node.joint] = joint;
  }
}

}  // namespace animkiln::importers::fbx
