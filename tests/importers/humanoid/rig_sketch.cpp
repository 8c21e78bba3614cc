#include "tests/importers/humanoid/rig_sketch.h"

#include <algorithm>

namespace animkiln::test {
namespace {

std::string replaced(std::string name, char mark, const std::string& with) {
  const std::size_t at = name.find(mark);
  return at == std::string::npos ? name : name.replace(at, 1, with);
}

glm::dquat about(const glm::dvec3& axis, double degrees) {
  return glm::angleAxis(glm::radians(degrees), axis);
}

glm::dquat stride(const std::string& role) {
  const glm::dvec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
  const std::map<std::string, glm::dquat> turns = {
      {"leftUpperLeg", about(x, -35)}, {"leftLowerLeg", about(x, 30)},
      {"rightUpperLeg", about(x, 15)}, {"rightLowerLeg", about(x, 55)},
      {"leftUpperArm", about(z, -60)}, {"leftLowerArm", about(y, -20)},
      {"rightUpperArm", about(z, 50)}, {"rightLowerArm", about(y, 60)}};
  return turns.contains(role) ? turns.at(role) : glm::dquat(1, 0, 0, 0);
}

}  // namespace

RigSketch& RigSketch::chain(std::string parent, const std::vector<SketchJoint>& joints) {
  for (const SketchJoint& joint : joints) {
    const bool sided = joint.name.find('@') != std::string::npos;
    for (int side = 0; side < (sided ? 2 : 1); ++side) {
      Node node{joint, replaced(parent, '@', markers_[side])};
      node.joint.name = replaced(joint.name, '@', markers_[side]);
      if (side == 1) node.joint.position.x *= -1;
      if (sided && !joint.role.empty()) node.joint.role.insert(0, side == 0 ? "left" : "right");
      nodes_.push_back(node);
    }
    parent = joint.name;
  }
  return *this;
}

RigSketch& RigSketch::strand(const std::string& parent, const std::string& name, int count,
                             const glm::dvec3& start, const glm::dvec3& step) {
  std::vector<SketchJoint> joints(count);
  for (int i = 0; i < count; ++i) {
    joints[i] = {replaced(name, '#', std::to_string(i + 1)), start + step * (1.0 * i)};
  }
  return chain(parent, joints);
}

SketchedRig RigSketch::build(const Variation& variation) const {
  std::map<std::string, std::vector<const Node*>> children;
  for (const Node& node : nodes_) children[node.parent].push_back(&node);
  struct Pending {
    const Node* node;
    int parent;
    glm::dvec3 origin;
  };
  std::vector<Pending> stack;
  const auto push_children = [&](const std::string& name, int index, const glm::dvec3& origin) {
    std::vector<const Node*> below = children[name];
    if (!variation.turned) std::ranges::reverse(below);
    for (const Node* node : below) stack.push_back({node, index, origin});
  };

  SketchedRig rig;
  rig.model.file = "rig.glb";
  const glm::dquat turn = about({0, 0, 1}, -90) * about({1, 0, 0}, 90);
  for (push_children("", -1, glm::dvec3(0)); !stack.empty();) {
    const auto [node, parent, origin] = stack.back();
    stack.pop_back();
    const int index = static_cast<int>(rig.model.joints.size());
    source::Joint joint{variation.nameless ? "joint" + std::to_string(index) : node->joint.name,
                        parent,
                        {node->joint.position - origin}};
    if (variation.turned) joint.rest.position = turn * joint.rest.position * 100.0;
    if (variation.posed) joint.rest.rotation = stride(node->joint.role);
    if (variation.turned) joint.rest.rotation = turn * joint.rest.rotation * glm::inverse(turn);
    if (!node->joint.role.empty()) rig.roles[node->joint.role] = joint.name;
    rig.model.joints.push_back(joint);
    push_children(node->joint.name, index, node->joint.position);
  }
  if (!variation.skinned) return rig;
  source::Skin& skin = rig.model.skins.emplace_back();
  for (const glm::dmat4& matrix : source::model_matrices(rig.model, source::rest_pose(rig.model))) {
    skin.joints.push_back(static_cast<int>(skin.joints.size()));
    skin.inverse_binds.push_back(glm::inverse(matrix));
  }
  return rig;
}

}  // namespace animkiln::test
