#include "importers/retarget/retarget.h"

#include <doctest/doctest.h>

#include <cmath>

#include "importers/motion/check_feet.h"
#include "importers/motion/contacts.h"
#include "importers/motion/frames.h"
#include "importers/motion/rotation.h"
#include "importers/process/anatomy.h"
#include "tests/importers/humanoid/rig_families.h"
#include "tests/importers/loaded_model.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

using namespace importers;
using source::Limb;
using source::Side;

int joint_named(const source::Model& model, std::string_view name) {
  const auto found = std::ranges::find(model.joints, name, &source::Joint::name);
  REQUIRE(found != model.joints.end());
  return static_cast<int>(found - model.joints.begin());
}

/// A rig with one clip.
struct Actor {
  source::Model model;
  source::Clip clip;

  glm::dmat4 matrix(int joint, double time) const {
    return model_matrices(model, pose_at(model, clip, time))[joint];
  }
  glm::dvec3 at(source::Role role, double time) const {
    return matrix(joint_named(model, model.roles.at(role.name())), time)[3];
  }
  glm::dvec3 bone(Side side, Limb from, Limb to, double time) const {
    return at({side, to}, time) - at({side, from}, time);
  }
  double leg_length() const {
    return glm::length(bone(Side::left, Limb::upper_leg, Limb::lower_leg, 0)) +
           glm::length(bone(Side::left, Limb::lower_leg, Limb::foot, 0));
  }
  /// How a joint has turned since the rest pose, in model space.
  glm::dquat turn(std::string_view name, double time) const {
    const int joint = joint_named(model, name);
    const glm::dmat3 rest(model_matrices(model, rest_pose(model))[joint]);
    return glm::quat_cast(glm::dmat3(matrix(joint, time)) * glm::inverse(rest));
  }
};

source::Model with_roles(source::Model model) {
  Diagnostics diagnostics;
  assign_roles(model, {}, true, diagnostics);
  REQUIRE(diagnostics.all().empty());
  return model;
}

Actor hero(std::string_view clip) {
  static const LoadedModel file = load_path(source_path("samples/assets/hero.glb"));
  return {with_roles(file.model()), file.clip(clip)};
}

source::Model sketched(std::string_view family, const Variation& variation = {}) {
  const RigFamilies families = rig_families();
  const auto found = std::ranges::find(families, family, [](const auto& f) { return f.first; });
  REQUIRE(found != families.end());
  return with_roles(found->second.build(variation).model);
}

Actor retarget(const Actor& from, const source::Model& to, bool keeps_contacts,
               const std::vector<NamePair>& map = {}) {
  const auto rig_of = [](const source::Model& model) {
    const std::optional<source::Humanoid> roles = roles_of(model);
    return std::make_shared<const RetargetRig>(
        RetargetRig{model, roles, {}, roles ? TrunkHull(model, *roles) : TrunkHull()});
  };
  Diagnostics diagnostics;
  return {to, retarget_clip(from.clip, rig_of(from.model), rig_of(to),
                            match_rigs(to, from.model, map, diagnostics), keeps_contacts)};
}

/// One second, in which a joint turns about an axis of the model.
Actor turning(const source::Model& model, std::string_view name, const glm::dvec3& axis,
              double degrees) {
  const int joint = joint_named(model, name);
  const source::Pose rest = rest_pose(model);
  const glm::dvec3 own_axis =
      glm::normalize(glm::inverse(glm::dmat3(model_matrices(model, rest)[joint])) * axis);
  const auto sample = [=](double time, source::Pose& pose) {
    pose = rest;
    pose.joints[joint].rotation *= glm::angleAxis(glm::radians(degrees * time), own_axis);
  };
  return {model, {.duration = 1, .rate = 30, .sample = sample, .animated_joints = {joint}}};
}

double worst_limb_degrees(const Actor& want, const Actor& got, double time) {
  double worst = 0;
  for (const Side side : source::both_sides) {
    for (const auto& [from, to] :
         {std::pair{Limb::upper_arm, Limb::lower_arm}, std::pair{Limb::lower_arm, Limb::hand},
          std::pair{Limb::upper_leg, Limb::lower_leg}, std::pair{Limb::lower_leg, Limb::foot}}) {
      worst = std::max(
          worst, angle_between(want.bone(side, from, to, time), got.bone(side, from, to, time)));
    }
  }
  return glm::degrees(worst);
}

TEST_CASE("retarget: every family's limbs point as the source's, whatever its names and rest") {
  const Actor run = hero("run");
  for (const auto& family : rig_families()) {
    for (const Variation variation : {Variation{}, Variation{.nameless = true, .posed = true}}) {
      // Without names, nothing tells its deforming bones from their two copies.
      if (variation.nameless && family.first == "Rigify with controls") continue;
      INFO(family.first, variation.posed);
      const Actor result = retarget(run, with_roles(family.second.build(variation).model), false);
      CHECK(worst_limb_degrees(run, result, 0.2) < 1);
    }
  }
}

TEST_CASE("retarget: a trip through a rig of other axes and units changes no direction") {
  const Actor swing = hero("sword_swing");
  const Actor there =
      retarget(swing, with_roles(mixamo_rig().build({.turned = true}).model), false);
  const Actor back = retarget(there, swing.model, false);
  CHECK(worst_limb_degrees(swing, back, 0.5) < 1);
  CHECK(glm::distance(back.at(source::Trunk::hips, 0.5), swing.at(source::Trunk::hips, 0.5)) <
        0.01);
}

TEST_CASE("retarget: travel scales with the legs, and a planted toe stays where it stands") {
  const Actor walk = hero("walk");
  const source::Model goblin =
      with_roles(load_path(source_path("samples/assets/goblin.glb")).model());
  const Actor result = retarget(walk, goblin, true);
  const glm::dvec3 travel = result.at(source::Trunk::hips, 1) - result.at(source::Trunk::hips, 0);
  CHECK(travel.z == doctest::Approx(1.3 * result.leg_length() / walk.leg_length()).epsilon(0.01));

  const source::Role toe(Side::left, Limb::toes);
  const int joint = joint_named(goblin, goblin.roles.at(toe.name()));
  const double standing = model_matrices(goblin, rest_pose(goblin))[joint][3].y;
  for (const double time : {0.2, 0.3, 0.4}) {
    CHECK(glm::distance(result.at(toe, time), result.at(toe, 0.2)) < 0.005);
    CHECK(std::abs(result.at(toe, time).y - standing) < 0.003);
  }
}

TEST_CASE("retarget: a longer trunk is lifted clear of the floor when upside down") {
  const source::Model source = with_roles(mixamo_rig().build().model);
  const Actor flip = turning(source, source.roles.at("hips"), x_axis, 180);
  const source::Model goblin =
      with_roles(load_path(source_path("samples/assets/goblin.glb")).model());
  REQUIRE(flip.at(source::Trunk::head, 1).y > 0);
  const Actor loose = retarget(flip, goblin, false), kept = retarget(flip, goblin, true);
  // His skull reaches over 15 cm past the joint.
  REQUIRE(loose.at(source::Trunk::head, 1).y < 0.1);
  CHECK(kept.at(source::Trunk::head, 1).y > 0.15);
}

TEST_CASE("retarget: twist joints take their share of a wrist turned 170 degrees") {
  const source::Model source = with_roles(mixamo_rig().build().model);
  const Actor twist = turning(source, source.roles.at("leftHand"), x_axis, 170);
  const Actor result = retarget(twist, sketched("Unreal 5"), false);
  const auto degrees_of = [&](std::string_view joint) {
    return glm::degrees(twist_angle(result.turn(joint, 1), x_axis));
  };
  CHECK(std::abs(degrees_of("lowerarm_l")) < 2);
  CHECK(std::abs(degrees_of("lowerarm_twist_01_l") - 170.0 / 3) < 2);
  CHECK(std::abs(degrees_of("lowerarm_twist_02_l") - 340.0 / 3) < 2);
  CHECK(std::abs(degrees_of("hand_l") - 170) < 2);
}

TEST_CASE("retarget: a joint without a role comes along by its name") {
  const Actor spin = turning(sketched("Unreal 5"), "weapon_r", z_axis, 90);
  const Actor result = retarget(spin, sketched("MetaHuman"), false);
  CHECK(glm::degrees(angle_between(result.turn("weapon_r", 1), spin.turn("weapon_r", 1))) < 0.1);
}

TEST_CASE("retarget: a creature follows a map, and keeps its own bone lengths") {
  const source::Model worm{
      .joints = {{"a", -1, {{0, 1, 0}}}, {"b", 0, {{0, 0, 1}}}, {"c", 1, {{0, 0, 1}}}}};
  const source::Model eel{
      .joints = {{"x", -1, {{0, 2, 0}}}, {"y", 0, {{0, 0, 2}}}, {"z", 1, {{0, 0, 3}}}}};
  const Actor result = retarget(turning(worm, "b", y_axis, 90), eel, true,
                                {{{"a"}, {"x"}}, {{"b"}, {"y"}}, {{"c"}, {"z"}}});
  CHECK(glm::distance(glm::dvec3(result.matrix(2, 1)[3]), {3, 2, 2}) < 1e-4);
}

TEST_CASE("contacts: under a walk in place, the ground passes at the walk's speed") {
  Actor walk = hero("walk");
  walk.clip.sample = [inner = walk.clip.sample, root = joint_named(walk.model, "root")](
                         double time, source::Pose& pose) {
    inner(time, pose);
    pose.joints[root].position = {};
  };
  const Body body = make_body(walk.model, *roles_of(walk.model));
  const Footing footing =
      find_contacts(trace_feet(walk.model, body, walk.clip), body.leg_length, true);
  CHECK(glm::distance(footing.ground_velocity, {0, 0, -1.3}) < 0.03);
  CHECK(footing.contacts.size() == 2);
}

TEST_CASE(
    "contacts: a runner whose feet slide is never planted, and still has a footfall for each") {
  Actor run = hero("run");
  run.clip.sample = [inner = run.clip.sample, root = joint_named(run.model, "root")](
                        double time, source::Pose& pose) {
    inner(time, pose);
    pose.joints[root].position *= 1.4;
  };
  const Body body = make_body(run.model, *roles_of(run.model));
  const FootPaths paths = trace_feet(run.model, body, run.clip);
  CHECK(find_contacts(paths, body.leg_length, true).contacts.empty());
  const std::vector<Contact> falls = find_footfalls(paths, body.leg_length, true).contacts;
  REQUIRE(falls.size() == 2);
  CHECK(falls[0].side != falls[1].side);
  CHECK(std::abs(falls[1].start - falls[0].start - run.clip.duration / 2) < 0.02);
}

/// The codes for the hero's walk, with its root put where `place` says.
template <class Place>
std::string feet_codes(const Place& place) {
  Actor walk = hero("walk");
  const int root = joint_named(walk.model, "root");
  walk.clip.sample = [inner = walk.clip.sample, root, place](double time, source::Pose& pose) {
    inner(time, pose);
    pose.joints[root].position = place(pose.joints[root].position);
  };
  walk.model.clips = {walk.clip};
  Diagnostics diagnostics;
  check_feet(walk.model, diagnostics);
  std::string codes;
  for (const Diagnostic& each : diagnostics.all()) codes += each.code;
  return codes;
}

TEST_CASE("feet: sliding and sinking are warned of, and walking in place is not") {
  CHECK(feet_codes([](const glm::dvec3& root) { return root; }).empty());
  CHECK(feet_codes([](const glm::dvec3&) { return glm::dvec3(0); }).empty());
  CHECK(feet_codes([](const glm::dvec3& root) { return root * 1.5; }) == "foot-slide");
  CHECK(feet_codes([](const glm::dvec3& root) { return root - y_axis * 0.08; }) == "foot-sink");
}

}  // namespace
}  // namespace animkiln::test
