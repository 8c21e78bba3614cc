// One small humanoid, as a capture and as VRM.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <vector>

#include "tests/fuzz/targets.h"

namespace animkiln::fuzz {
namespace {

struct Bone {
  std::string_view name;
  int parent;
  float x, y, z;
};

// Depth first. All but the hair have the name of their role.
constexpr Bone bones[] = {{"hips", -1, 0, 1, 0},
                          {"spine", 0, 0, 0.3F, 0},
                          {"head", 1, 0, 0.3F, 0},
                          {"hair", 2, 0, 0.1F, -0.1F},
                          {"hair_tip", 3, 0, 0, -0.1F},
                          {"leftUpperArm", 1, 0.2F, 0.2F, 0},
                          {"leftLowerArm", 5, 0.3F, 0, 0},
                          {"leftHand", 6, 0.3F, 0, 0},
                          {"rightUpperArm", 1, -0.2F, 0.2F, 0},
                          {"rightLowerArm", 8, -0.3F, 0, 0},
                          {"rightHand", 9, -0.3F, 0, 0},
                          {"leftUpperLeg", 0, 0.1F, 0, 0},
                          {"leftLowerLeg", 11, 0, -0.45F, 0},
                          {"leftFoot", 12, 0, -0.45F, 0},
                          {"leftToes", 13, 0, -0.1F, 0.15F},
                          {"rightUpperLeg", 0, -0.1F, 0, 0},
                          {"rightLowerLeg", 15, 0, -0.45F, 0},
                          {"rightFoot", 16, 0, -0.45F, 0},
                          {"rightToes", 17, 0, -0.1F, 0.15F}};
constexpr int bone_count = std::size(bones);

std::vector<int> children_of(int parent) {
  std::vector<int> children;
  for (int i = 0; i < bone_count; ++i) {
    if (bones[i].parent == parent) children.push_back(i);
  }
  return children;
}

std::string bvh_joint(int index) {
  const auto [name, parent, x, y, z] = bones[index];
  std::string text =
      fmt::format("{} {} {{ OFFSET {} {} {} CHANNELS {}\n", parent < 0 ? "ROOT" : "JOINT", name, x,
                  y, z, parent < 0 ? "3 Yposition Zposition Yrotation" : "1 Xrotation");
  for (const int child : children_of(index)) text += bvh_joint(child);
  return text + "}\n";
}

}  // namespace

std::string humanoid_bvh() {
  std::string text = "HIERARCHY\n" + bvh_joint(0) + "MOTION\nFrames: 9\nFrame Time: 0.0333333\n";
  for (int frame = 0; frame < 9; ++frame) {
    text += fmt::format("1 {:.2f} {}", 0.03 * frame, frame);
    for (int i = 1; i < bone_count; ++i)
      text += fmt::format(" {:.0f}", 8 * std::sin(0.785 * frame + i));
    text += '\n';
  }
  return text;
}

std::string humanoid_vrm(int version) {
  std::vector<std::string> nodes, roles;
  for (int i = 0; i < bone_count; ++i) {
    const auto [name, parent, x, y, z] = bones[i];
    nodes.push_back(fmt::format(R"({{"name":"{}","translation":[{},{},{}],"children":[{}]}})", name,
                                x, y, z, fmt::join(children_of(i), ",")));
    if (name.starts_with("hair")) continue;
    roles.push_back(version == 0 ? fmt::format(R"({{"bone":"{}","node":{}}})", name, i)
                                 : fmt::format(R"("{}":{{"node":{}}})", name, i));
  }
  const std::string list = fmt::to_string(fmt::join(roles, ","));
  const std::string extensions =
      version == 0 ? R"("VRM":{"humanoid":{"humanBones":[)" + list + R"(]},"secondaryAnimation":{
    "boneGroups":[{"bones":[3],"center":0,"stiffiness":1,"gravityPower":0.5,"gravityDir":{"x":0,"y":-1,"z":0},
                   "dragForce":0.4,"hitRadius":0.02,"colliderGroups":[0]}],
    "colliderGroups":[{"node":2,"colliders":[{"offset":{"x":0,"y":0.1,"z":0},"radius":0.1}]}]}})"
                   : R"("VRMC_vrm":{"humanoid":{"humanBones":{)" + list + R"(}}},"VRMC_springBone":{
    "colliders":[{"node":2,"shape":{"capsule":{"offset":[0,0,0],"tail":[0,0.1,0],"radius":0.1}}}],
    "colliderGroups":[{"colliders":[0]}],
    "springs":[{"center":0,"colliderGroups":[0],"joints":[
      {"node":3,"hitRadius":0.02,"stiffness":1,"gravityPower":0.5,"gravityDir":[0,-1,0],"dragForce":0.4},{"node":4}]}]})";
  return fmt::format(
      R"({{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{}],"extensions":{{{}}}}})",
      fmt::join(nodes, ","), extensions);
}

}  // namespace animkiln::fuzz
