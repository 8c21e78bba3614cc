#include <animkiln/ik.h>

#include "tests/runtime/graph/actor.h"

namespace animkiln::test {
namespace {

/// Eight bones of 0.25 m, straight up.
struct Tentacle {
  Tentacle() {
    TestRig rig;
    for (int i = 0; i <= 8; ++i)
      rig.joints.push_back({std::to_string(i), i - 1, {{0, i > 0 ? 0.25F : 0, 0}}});
    entity = spawn_model(world, must(rig.bundle().model("rig")));
    must(add_ik(world, entity, IkGoal::chain("0", "8", Vec3{}, Vec3{0, 1, 5}, radians(40))));
  }

  std::vector<Matrix> reach(Vec3 target) {
    must(set_ik_target(world, entity, 0, target));
    world.update(0.01);
    return {joint_matrices(world, entity).begin(), joint_matrices(world, entity).end()};
  }

  World world;
  Entity entity;
};

Quat local_turn(std::span<const Matrix> pose, std::size_t joint) {
  return to_transform(joint > 0 ? inverse(pose[joint - 1]) * pose[joint] : pose[joint]).rotation;
}

/// Where the tip is if each bone bends by some legal amount.
Vec3 legal_target(Draws& draws) {
  Quat turn;
  Vec3 tip;
  const float lean = draws.real(-pi, pi);
  for (int bone = 0; bone < 8; ++bone) {
    const float way = lean + draws.real(-1.5, 1.5);
    turn = turn * from_axis_angle({std::cos(way), 0, std::sin(way)}, radians(draws.real(0, 38)));
    tip += rotate(turn, {0, 0.25F, 0});
  }
  return tip;
}

TEST_CASE(
    "chain: eight bones with cones reach legal targets, keep their limits and do not jitter") {
  Tentacle tentacle;
  Draws draws{18};
  float miss = 0, bend = 0, twist = 0, jitter = 0;
  for (int i = 0; i < 300; ++i) {
    const Vec3 target = legal_target(draws);
    const std::vector<Matrix> pose = tentacle.reach(target);
    const std::vector<Matrix> nudged =
        tentacle.reach(target + normalize(Vec3{draws.real(-1, 1), draws.real(-1, 1), 1}) * 0.001F);
    miss = std::max(miss, distance(pose[8].position(), target));
    for (std::size_t joint = 0; joint < 8; ++joint) {
      bend = std::max(bend, degrees(angle_between({}, local_turn(pose, joint))));
      twist = std::max(twist, std::abs(local_turn(pose, joint).y));
      jitter = std::max(jitter, distance(pose[joint].position(), nudged[joint].position()));
    }
  }
  CHECK(miss < 0.001F);
  CHECK(bend < 40.1F);
  CHECK(twist < 1e-4F);
  CHECK(jitter < 0.015F);
}

TEST_CASE("chain: a straight one bows toward its pole, and points at what it cannot reach") {
  Tentacle tentacle;
  const std::vector<Matrix> bowed = tentacle.reach({0, 1.6F, 0});
  CHECK(bowed[8].position() == near(Vec3{0, 1.6F, 0}, 0.001F));
  CHECK(bowed[4].position().z > 0.3F);
  CHECK(tentacle.reach({30, 40, 0})[8].position() == near(Vec3{1.2F, 1.6F, 0}, 0.01F));
}

TEST_CASE("chain: hinges turn about their axis alone, within their range") {
  Tentacle tentacle;
  std::vector<JointLimit> limits;
  for (int i = 1; i < 8; ++i) limits.push_back({std::to_string(i), {1, 0, 0}, 0, radians(25)});
  must(set_joint_limits(tentacle.world, tentacle.entity, limits));
  for (const Vec3 target : {Vec3{0.3F, 1.4F, 0.9F}, Vec3{0, 0.5F, -1.5F}}) {
    const std::vector<Matrix> pose = tentacle.reach(target);
    if (target.z > 0) CHECK(pose[8].position() == near(target, 0.001F));
    for (std::size_t joint = 1; joint < 8; ++joint) {
      const Vec3 angles = to_euler(local_turn(pose, joint));
      CHECK(angles == near(Vec3{std::clamp(angles.x, 0.0F, radians(25)), 0, 0}, radians(0.1F)));
    }
  }
  const JointLimit backwards{"1", {1, 0, 0}, 1, 0};
  CHECK_FALSE(set_joint_limits(tentacle.world, tentacle.entity, {&backwards, 1}));
  CHECK_FALSE(add_ik(tentacle.world, tentacle.entity, IkGoal::chain("8", "0", Vec3{}, Vec3{})));
}

TEST_CASE("upright look-at: it aims, never rolls, and does not snap as its target passes behind") {
  for (const Name from : {Name(), Name("spine")}) {
    Actor actor;
    must(add_ik(actor.world, actor.entity, IkGoal::upright_look_at("head", Vec3{}, from)));
    Quat before;
    for (int bearing = 0; bearing <= 360; ++bearing) {
      const Vec3 target =
          Vec3{0, 6, 0} + rotate(from_axis_angle({0, 1, 0}, radians(bearing)), {0, 0, 5});
      must(set_ik_target(actor.world, actor.entity, 0, target));
      actor.run(0.01);
      const std::span<const Matrix> pose = joint_matrices(actor.world, actor.entity);
      const Matrix& head = pose[stick::head];
      CHECK(std::abs(head.column(0).y) < radians(1));
      if (bearing <= 110) CHECK(head.column(2) == near(normalize(target - head.position()), 1e-3F));
      if (bearing == 80 && !from.empty())
        CHECK(pose[stick::spine].column(0).z == near(-std::sin(radians(40)), 0.01F));
      const Quat now = to_transform(head).rotation;
      if (bearing > 0) CHECK(degrees(angle_between(before, now)) < 5);
      before = now;
    }
  }
}

}  // namespace
}  // namespace animkiln::test
