#include "importers/humanoid/find_roles.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <limits>

#include "importers/read_model.h"
#include "tests/importers/humanoid/rig_families.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

using importers::GivenRole;
using source::Role;
using Roles = std::map<std::string, std::string>;

struct Found {
  Roles roles;
  std::vector<Diagnostic> errors;
};

Found find(const source::Model& model, const std::vector<GivenRole>& given = {}) {
  importers::Diagnostics diagnostics;
  const auto humanoid = importers::find_roles(model, given, {"game.json", 3, 5}, diagnostics);
  Found found{.errors = diagnostics.all()};
  CHECK(humanoid.has_value() == found.errors.empty());
  for (int number = 0; humanoid && number < Role::count; ++number) {
    const int joint = (*humanoid)[Role(number)];
    if (joint >= 0) found.roles[Role(number).name()] = model.joints[joint].name;
  }
  return found;
}

/// Empty if they agree. Eyes and the jaw have a test of their own.
std::string differences(Roles found, Roles wanted) {
  std::string list;
  for (int number = 0; number < Role::count; ++number) {
    const std::string role = Role(number).name();
    if (role == "jaw" || role.ends_with("Eye") || found[role] == wanted[role]) continue;
    list.append(role)
        .append(" is '")
        .append(found[role])
        .append("', not '")
        .append(wanted[role])
        .append("'; ");
  }
  return list;
}

/// The message of the only error, which must have this code.
std::string error_of(const Found& found, const std::string& code) {
  CHECK(found.errors.size() == 1);
  if (found.errors.empty()) return "";
  CHECK(found.errors[0].code == code);
  return found.errors[0].message;
}

bool has(const std::string& message, const char* part) {
  return message.find(part) != std::string::npos;
}

source::Joint& joint_named(source::Model& model, const std::string& name) {
  return *std::ranges::find(model.joints, name, &source::Joint::name);
}

RigSketch family(const std::string& name) {
  const auto families = rig_families();
  return std::ranges::find(families, name, [](const auto& each) { return each.first; })->second;
}

TEST_CASE("roles: each family of rigs, in any pose, unit and axes, with and without names") {
  for (const auto& each : rig_families()) {
    for (int bits = 0; bits < 16; ++bits) {
      const Variation variation{(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0};
      // Only names tell a limb from an exact copy of it.
      if (variation.nameless && each.first == "Rigify with controls") continue;
      INFO(each.first, ", variation ", bits);
      const SketchedRig rig = each.second.build(variation);
      CHECK(differences(find(rig.model).roles, rig.roles) == "");
    }
  }
}

TEST_CASE("roles: eyes and the jaw are found by name") {
  Roles roles = find(family("Character Creator").build().model).roles;
  CHECK(roles["leftEye"] == "CC_Base_L_Eye");
  CHECK(roles["rightEye"] == "CC_Base_R_Eye");
  CHECK(roles["jaw"] == "CC_Base_JawRoot");
  CHECK_FALSE(find(family("Synty").build().model).roles.contains("leftEye"));
}

TEST_CASE("roles: names decide the sides, even against the shape") {
  SketchedRig rig = mixamo_rig().build({.skinned = false});
  for (source::Joint& joint : rig.model.joints) joint.rest.position.x *= -1;
  CHECK(differences(find(rig.model).roles, rig.roles) == "");
}

TEST_CASE("roles: a frame shows the shape of a capture whose offsets all lie along one axis") {
  SketchedRig rig = family("Xsens").build({.nameless = true, .turned = true, .skinned = false});
  const source::Pose standing = source::rest_pose(rig.model);
  for (source::Joint& joint : rig.model.joints) {
    joint.rest.position = {glm::length(joint.rest.position), 0, 0};
  }
  rig.model.clips.push_back(
      {.duration = 1, .sample = [&](double, source::Pose& pose) { pose = standing; }});
  CHECK(differences(find(rig.model).roles, rig.roles) == "");
}

TEST_CASE("roles: the bind pose shows the shape of a rig that rests curled up") {
  SketchedRig rig = family("SMPL").build({.nameless = true});
  for (const char* role : {"leftUpperLeg", "rightUpperLeg"}) {
    joint_named(rig.model, rig.roles[role]).rest.rotation =
        glm::angleAxis(-2.3, glm::dvec3(1, 0, 0));
  }
  CHECK(differences(find(rig.model).roles, rig.roles) == "");
}

TEST_CASE("roles: a file of animation alone may rest sitting") {
  SketchedRig rig = family("LAFAN").build({.skinned = false});
  for (const std::string side : {"Left", "Right"}) {
    joint_named(rig.model, side + "UpLeg").rest.rotation =
        glm::angleAxis(-1.5, glm::dvec3(1, 0, 0));
    joint_named(rig.model, side + "Leg").rest.rotation = glm::angleAxis(0.6, glm::dvec3(1, 0, 0));
  }
  CHECK(differences(find(rig.model).roles, rig.roles) == "");
}

TEST_CASE("roles: the sample characters") {
  const auto roles_of = [](const char* path) {
    importers::InputFiles files;
    importers::Diagnostics diagnostics;
    const auto model = importers::read_model(source_path(path), files, diagnostics);
    REQUIRE(model);
    return find(*model).roles;
  };
  Roles goblin = {{"hips", "Pelvis"},      {"spine", "Back1"}, {"chest", "Back2"},
                  {"upperChest", "Back3"}, {"neck", "Nape"},   {"head", "Skull"}};
  for (const auto& [role, joint] : Roles{{"Shoulder", "Collar"},
                                         {"UpperArm", "Humerus"},
                                         {"LowerArm", "Radius"},
                                         {"Hand", "Wrist"},
                                         {"UpperLeg", "Femur"},
                                         {"LowerLeg", "Tibia"},
                                         {"Foot", "Ankle"},
                                         {"Toes", "Ball"}}) {
    goblin["left" + role] = joint + ".L";
    goblin["right" + role] = joint + ".R";
  }
  CHECK(differences(roles_of("samples/assets/goblin.glb"), goblin) == "");
  // The joints of the hero's sword are no fingers.
  Roles hero = roles_of("samples/assets/hero.glb");
  CHECK(hero["rightHand"] == "hand_r");
  CHECK_FALSE(hero.contains("rightIndexProximal"));
}

TEST_CASE("roles: of two like chains, the one that moves the skin wins") {
  RigSketch sketch = family("Roblox");
  sketch.chain("LowerTorso", {{"@UpperLegD", {0.09, 0.93, 0}},
                              {"@LowerLegD", {0.09, 0.51, 0.01}},
                              {"@FootD", {0.09, 0.09, -0.02}}});
  for (const bool copy_is_skinned : {false, true}) {
    source::Model model = sketch.build().model;
    source::Mesh& mesh = model.meshes.emplace_back(source::Mesh{.skin = 0});
    for (std::size_t joint = 0; joint < model.joints.size(); ++joint) {
      const std::string& name = model.joints[joint].name;
      const bool in_leg = has(name, "Leg") || has(name, "Foot");
      mesh.bones.push_back(static_cast<std::uint16_t>(joint));
      mesh.weights.push_back(!in_leg || name.ends_with('D') == copy_is_skinned ? 1 : 0);
    }
    CHECK(find(model).roles["leftFoot"] == (copy_is_skinned ? "LeftFootD" : "LeftFoot"));
  }
}

TEST_CASE("roles: a helper gets none") {
  SketchedRig rig = family("HumanIK").build();
  joint_named(rig.model, "Spine").helper = true;
  CHECK(find(rig.model).roles["spine"] == "Spine1");
  CHECK(has(error_of(find(rig.model, {{"spine", "Spine"}}), "role-conflict"), "helper"));
}

TEST_CASE("roles: a body among four thousand joints of hair") {
  RigSketch sketch = mixamo_rig();
  for (int i = 0; i < 400; ++i) {
    const glm::dvec3 out(std::cos(i), 0, std::sin(i));
    sketch.strand("rig:Head", "h" + std::to_string(i) + "_#", 10,
                  glm::dvec3(0, 1.75, 0) + out * 0.1, out * 0.01 - glm::dvec3(0, 0.08, 0));
  }
  const SketchedRig rig = sketch.build({.nameless = true});
  CHECK(differences(find(rig.model).roles, rig.roles) == "");
}

RigSketch fox() {
  RigSketch rig;
  rig.chain("", {{"hips", {0, 0.5, -0.3}},
                 {"spine", {0, 0.54, -0.1}},
                 {"chest", {0, 0.53, 0.15}},
                 {"neck", {0, 0.56, 0.27}},
                 {"head", {0, 0.66, 0.36}}});
  rig.chain("chest", {{"upper_arm.@", {0.07, 0.48, 0.2}},
                      {"forearm.@", {0.07, 0.26, 0.17}},
                      {"hand.@", {0.07, 0.06, 0.2}}});
  rig.chain("hips", {{"thigh.@", {0.07, 0.48, -0.3}},
                     {"shin.@", {0.07, 0.3, -0.25}},
                     {"foot.@", {0.07, 0.15, -0.38}},
                     {"toe.@", {0.07, 0.01, -0.33}}});
  return rig.strand("hips", "tail#", 4, {0, 0.5, -0.4}, {0, -0.08, -0.12});
}

RigSketch spider() {
  RigSketch rig;
  rig.chain("", {{"abdomen", {0, 0.3, -0.25}},
                 {"body", {0, 0.3, 0}},
                 {"thorax", {0, 0.3, 0.15}},
                 {"head", {0, 0.3, 0.35}}});
  for (int i = 0; i < 4; ++i) {
    const std::string leg = "leg" + std::to_string(i);
    const glm::dvec3 base(0.1, 0.3, 0.15 * i - 0.25),
        out = glm::normalize(glm::dvec3(1, 0, i - 1.5));
    rig.chain(i < 2 ? "abdomen" : "thorax",
              {{leg + "_1.@", base},
               {leg + "_2.@", base + out * 0.3 + glm::dvec3(0, 0.2, 0)},
               {leg + "_3.@", base + out * 0.6},
               {leg + "_4.@", base + out * 0.7 - glm::dvec3(0, 0.3, 0)}});
  }
  return rig;
}

RigSketch bird() {
  RigSketch rig;
  rig.chain("", {{"hips", {0, 0.3, -0.05}},
                 {"spine", {0, 0.35, 0.03}},
                 {"chest", {0, 0.4, 0.1}},
                 {"neck", {0, 0.48, 0.15}},
                 {"head", {0, 0.56, 0.17}}});
  rig.strand("chest", "wing#.@", 3, {0.06, 0.42, 0.1}, {0.15, 0, 0});
  return rig.chain("hips", {{"thigh.@", {0.05, 0.28, -0.03}},
                            {"shin.@", {0.05, 0.16, 0}},
                            {"foot.@", {0.05, 0.02, -0.02}}});
}

TEST_CASE("roles: other creatures and things are no humanoids") {
  const RigSketch sausage = RigSketch().strand("", "bone#", 40, glm::dvec3(0), {0, 0.1, 0});
  RigSketch octopus =
      RigSketch().chain("", {{"body", {0, 1, 0}}, {"mantle", {0, 1.2, 0}}, {"head", {0, 1.5, 0}}});
  for (int i = 0; i < 4; ++i) {
    octopus.strand("body", "arm" + std::to_string(i) + "_#.@", 6, {0.1, 0.9, 0.1 * i - 0.15},
                   {0.05, -0.15, 0.04 * i - 0.06});
  }
  int creature = 0;
  for (const RigSketch& sketch : {fox(), spider(), sausage, octopus, RigSketch()}) {
    for (int bits = 0; bits < 8; ++bits) {
      INFO("creature ", creature, ", variation ", bits);
      const Variation variation{(bits & 1) != 0, (bits & 2) != 0, false, (bits & 4) != 0};
      error_of(find(sketch.build(variation).model), "not-humanoid");
    }
    ++creature;
  }
  error_of(find(bird().build().model), "not-humanoid");
}

TEST_CASE("roles: a creature on all fours is a humanoid if the user gives its hips") {
  const source::Model model = fox().build().model;
  const Found refused = find(model);
  CHECK(has(error_of(refused, "not-humanoid"), "does not stand upright"));
  CHECK(has(refused.errors[0].advice, R"("humanoid": {"hips": "JOINT"})"));
  CHECK(find(model, {{"hips", "hips"}}).roles["rightHand"] == "hand.R");
}

TEST_CASE("roles: the error lists only the roles that are missing") {
  RigSketch sketch("Left", "Right");
  sketch.chain("", {{"Hips", {0, 1, 0}}, {"Spine", {0, 1.2, 0}}, {"Head", {0, 1.6, 0}}});
  sketch.chain("Spine",
               {{"@Arm", {0.2, 1.4, 0}}, {"@ForeArm", {0.45, 1.4, 0}}, {"@Hand", {0.7, 1.4, 0}}});
  sketch.chain("Hips", {{"@UpLeg", {0.1, 0.9, 0}}, {"@Leg", {0.1, 0.5, 0}}});
  const Found found = find(sketch.build().model);
  CHECK(error_of(found, "not-humanoid").ends_with("no joint was found for leftFoot, rightFoot"));
  CHECK(found.errors[0].place.line == 3);
}

TEST_CASE("roles: a rig with no size, or with numbers that are not finite, is no humanoid") {
  for (const double value : {0.0, std::numeric_limits<double>::quiet_NaN(), 1e300}) {
    source::Model model = mixamo_rig().build({.nameless = true, .skinned = false}).model;
    for (source::Joint& joint : model.joints) joint.rest.position *= value;
    error_of(find(model), "not-humanoid");
  }
}

TEST_CASE("roles: given ones win over the file's map, and that over detection") {
  SketchedRig rig = family("SMPL").build();
  rig.model.roles = {
      {"leftHand", "L_Hand"}, {"rightHand", "R_Hand"}, {"leftToes", "L_Foot"}, {"jaw", "gone"}};
  rig.roles["leftHand"] = "L_Hand";
  rig.roles.erase("leftToes");
  rig.roles.erase("neck");
  const Found found = find(rig.model, {{"rightHand", "R_Wrist"}, {"leftToes", ""}, {"neck", ""}});
  CHECK(differences(found.roles, rig.roles) == "");
}

TEST_CASE("roles: optional ones are found when all the required ones are given") {
  for (const bool nameless : {false, true}) {
    SketchedRig rig = mixamo_rig().build({.nameless = nameless});
    std::vector<GivenRole> given;
    for (const auto& [role, joint] : rig.roles) {
      if (Role::named(role)->is_required()) given.push_back({role, joint});
    }
    CHECK(given.size() == 15);
    // Under a given foot, toes must be named as such.
    std::erase_if(rig.roles,
                  [&](const auto& role) { return nameless && role.first.ends_with("Toes"); });
    CHECK(differences(find(rig.model, given).roles, rig.roles) == "");
  }
}

TEST_CASE("roles: one given limb joint settles the sides of a nameless rig") {
  SketchedRig rig = mixamo_rig().build({.nameless = true});
  Roles roles = find(rig.model, {{"leftHand", rig.roles["rightHand"]}}).roles;
  CHECK(roles["leftUpperArm"] == rig.roles["rightUpperArm"]);
  CHECK(roles["rightFoot"] == rig.roles["leftFoot"]);
}

TEST_CASE("roles: a given hand picks its own pair of arms") {
  Roles roles = find(family("demon").build().model,
                     {{"leftHand", "LeftWingHand"}, {"rightHand", "RightWingHand"}})
                    .roles;
  CHECK(roles["leftLowerArm"] == "LeftWingForeArm");
  CHECK(roles["rightUpperArm"] == "RightWingArm");
}

TEST_CASE("roles: mistakes in the given ones") {
  const source::Model model = family("SMPL").build().model;
  CHECK(has(error_of(find(model, {{"leftHnd", "L_Hand"}}), "unknown-role"), "leftHand"));
  CHECK(has(error_of(find(model, {{"hips", "Pelvs"}}), "unknown-name"), "Pelvis"));
  CHECK(has(error_of(find(model, {{"neck", "Neck"}, {"head", "Neck"}}), "role-conflict"),
            R"(both "neck" and "head")"));
  CHECK(has(error_of(find(model, {{"head", ""}}), "not-humanoid"), "cannot be left out"));
  const Found crossed =
      find(model, {{"leftUpperArm", "L_Shoulder"}, {"leftHand", "R_Wrist", {"game.json", 9, 1}}});
  CHECK(has(error_of(crossed, "role-order"), R"("R_Wrist" is not below the leftUpperArm)"));
  CHECK(crossed.errors[0].place.line == 9);
}

}  // namespace
}  // namespace animkiln::test
