#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/ik.h>

#include <algorithm>

#include "runtime/src/systems/character/passes/planting.h"
#include "tests/support/allocations.h"
#include "tests/support/near.h"
#include "tests/support/rig.h"

namespace animkiln::test {
namespace {

// Its hips are 1 above the floor and 0.4 apart, its knees bent forward and its ankles 0.1 high.
// The left leg has a twist joint in each bone, and a pouch beside the knee.
TestRig biped() {
  TestRig rig;
  rig.joints = {{"root", -1, {}},
                {"pelvis", 0, {{0, 1, 0}}},
                {"left_hip", 1, {{0.2F, 0, 0}}},
                {"thigh_twist", 2, {{0, -0.2F, 0.05F}}},
                {"left_knee", 3, {{0, -0.25F, 0.05F}}},
                {"shin_twist", 4, {{0, -0.2F, -0.05F}}},
                {"left_ankle", 5, {{0, -0.25F, -0.05F}}},
                {"left_toe", 6, {{0, -0.1F, 0.2F}}},
                {"pouch", 2, {{0.1F, -0.1F, 0}}},
                {"right_hip", 1, {{-0.2F, 0, 0}}},
                {"right_knee", 9, {{0, -0.45F, 0.1F}}},
                {"right_ankle", 10, {{0, -0.45F, -0.1F}}},
                {"head", 1, {{0, 0.7F, 0}}}};
  return rig;
}

constexpr std::array<Name, 3> left_leg{"left_hip", "left_knee", "left_ankle"};
constexpr std::array<Name, 3> right_leg{"right_hip", "right_knee", "right_ankle"};
constexpr FootPlanting both_feet{"pelvis", {left_leg, right_leg}};
const IkGoal kick = IkGoal::two_bone(left_leg, Vec3{0.3F, 0.6F, 0.4F}, Vec3{0, 2, 5});

struct Figure {
  explicit Figure(const TestRig& rig = biped(), const Transform& place = {},
                  const WorldOptions& threads = {})
      : bundle(rig.bundle()), world(threads), entity(spawn()) {
    world.get<Transform>(entity) = place;
  }

  Entity spawn() { return spawn_model(world, must(bundle.model("rig"))); }
  Entity marker(Vec3 position) {
    const Entity made = world.create();
    world.add<Transform>(made, {position});
    return made;
  }
  Figure& update(int times = 1) {
    for (int i = 0; i < times; ++i) world.update(0.1);
    return *this;
  }
  Matrix joint(Name name) const {
    return joint_matrices(world, entity)[*model_of(world, entity)->find_joint(name)];
  }
  Vec3 at(Name name) const { return joint(name).position(); }
  Vec3 in_world(Name name) const { return transform_point(world_matrix(world, entity), at(name)); }

  Bundle bundle;
  World world;
  Entity entity;
};

// Rises by 1 in 2 toward +X.
std::optional<Ground> slope(void* /*context*/, Entity /*entity*/, Vec3 ankle) {
  return Ground{ankle.x / 2, normalize(Vec3{-1, 2, 0})};
}

TEST_CASE("ik: a goal turns two joints and nothing else, whatever the scale and the twist joints") {
  TestRig rig = biped();
  SUBCASE("plain") {}
  SUBCASE("scaled") { rig.joints[0].rest.scale = {0.9F, 0.9F, 0.9F}; }
  SUBCASE("squashed and mirrored") { rig.joints[2].rest.scale = {-1, 0.8F, 1.5F}; }
  Figure figure(rig);
  const std::span<const Matrix> live = joint_matrices(figure.update().world, figure.entity);
  const std::vector<Matrix> before(live.begin(), live.end());
  must(add_ik(figure.world, figure.entity, kick));
  CHECK(figure.update().at("left_ankle") == near(kick.target.point));

  const std::span<const Matrix> after = joint_matrices(figure.world, figure.entity);
  for (std::size_t joint = 1; joint < after.size(); ++joint) {
    const int parent = rig.joints[joint].parent;
    const Matrix was = inverse(before[parent]) * before[joint];
    const Matrix is = inverse(after[parent]) * after[joint];
    CHECK(is.position() == near(was.position()));
    const bool turned =
        rig.joints[joint].name == "left_hip" || rig.joints[joint].name == "left_knee";
    if (!turned) CHECK(is.column(1) == near(was.column(1)));
  }
}

TEST_CASE("ik: nothing is applied twice to one pose") {
  Figure figure;
  must(add_ik(figure.world, figure.entity, IkGoal::look_at("head", Vec3{5, 1.7F, 0}, radians(30))));
  Animator animator = figure.world.get<Animator>(figure.entity);
  figure.update();
  SUBCASE("playing nothing") {}
  SUBCASE("stopped") { animator.stop(); }
  SUBCASE("posed in every third update") { animator.set_pose_interval(3); }
  SUBCASE("never posed again") { animator.set_pose_interval(0); }
  for (int i = 0; i < 7; ++i) CHECK(figure.update().joint("head").column(2).x == near(0.5F));
}

TEST_CASE("ik: an entity is a target in world space, until it is destroyed") {
  Figure figure(biped(), {{10, 0, 0}, from_axis_angle({0, 1, 0}, pi / 2), {2, 2, 2}});
  const Entity ball = figure.marker({10.5F, 0.5F, -0.5F});
  must(add_ik(figure.world, figure.entity,
              IkGoal::two_bone(left_leg, {ball, {0, 0.5F, 0}}, Vec3{0, 1, 5})));
  const Entity boot = figure.marker({});
  must(attach(figure.world, boot, figure.entity, "left_ankle"));
  CHECK(world_transform(figure.update().world, boot).position == near(Vec3{10.5F, 1, -0.5F}));
  figure.world.get<Transform>(ball).position.x = NAN;
  CHECK(figure.update().at("left_ankle") == near(Vec3{0.2F, 0.1F, 0}));
  figure.world.destroy(ball);
  CHECK(figure.update().at("left_ankle") == near(Vec3{0.2F, 0.1F, 0}));
}

TEST_CASE("ik: a goal sees what an earlier goal moved") {
  Figure figure;
  const Entity grip = figure.marker({});
  must(attach(figure.world, grip, figure.entity, "left_ankle"));
  must(add_ik(figure.world, figure.entity, kick));
  must(add_ik(figure.world, figure.entity, IkGoal::two_bone(right_leg, grip, Vec3{0, 1, 5})));
  CHECK(figure.update().at("right_ankle") == near(kick.target.point));
}

TEST_CASE("ik: goals can be read, changed and removed, and bad ones are refused") {
  Figure figure;
  World& world = figure.world;
  const Entity entity = figure.entity;
  CHECK(must(add_ik(world, entity, IkGoal::look_at("head", Vec3{}))) == 0);
  CHECK(must(add_ik(world, entity, kick)) == 1);
  remove_ik(world, entity, 0);
  CHECK(set_ik_target(world, entity, 0, Vec3{0.2F, 0.5F, 0}));
  CHECK(set_ik_pole(world, entity, 0, Vec3{0.2F, 0, -5}));
  CHECK(!set_ik_target(world, entity, 0, Vec3{NAN, 0, 0}));
  CHECK(!set_ik_weight(world, entity, 0, NAN));
  CHECK(!set_ik_weight(world, entity, 1, 1));
  CHECK(figure.update().at("left_ankle") == near(Vec3{0.2F, 0.5F, 0}));
  CHECK(figure.at("left_knee").z < 0);
  CHECK(set_ik_weight(world, entity, 0, 0));
  CHECK(figure.update().at("left_ankle") == near(Vec3{0.2F, 0.1F, 0}));
  must(set_ik(world, entity, 0, IkGoal::two_bone(right_leg, Vec3{0, 0.5F, 0}, Vec3{0, 1, 5})));
  CHECK(figure.update().at("right_ankle") == near(Vec3{0, 0.5F, 0}));

  const auto refusal = [&](const IkGoal& goal) {
    return doctest::String(add_ik(world, entity, goal).error().message.c_str());
  };
  CHECK(refusal(IkGoal::two_bone({"left_hip", "right_knee", "right_ankle"}, {}, {})) ==
        doctest::Contains("\"right_knee\" does not lie below \"left_hip\""));
  CHECK(refusal(IkGoal::look_at("tail", {})) == doctest::Contains("has no joint \"tail\""));
  CHECK(refusal(IkGoal::look_at("head", Vec3{NAN, 0, 0})) == doctest::Contains("not finite"));
  CHECK(refusal(IkGoal::look_at("head", {}, 0, {})) == doctest::Contains("forward"));
  CHECK(!add_ik(world, world.create(), kick));
  CHECK(!plant_feet(world, entity, {"head", {left_leg}}));
  CHECK(!plant_feet(world, entity, {"pelvis"}));
  CHECK(ik_goals(world, entity).size() == 1);
}

TEST_CASE("ik: planted feet lie on a slope, and the pelvis comes down to the lower") {
  Transform place;
  bool on_plane = false;
  SUBCASE("at the origin") {}
  SUBCASE("on a scene's plane") { on_plane = true; }
  SUBCASE("turned round, further up") { place = {{4, 2, 1}, from_axis_angle({0, 1, 0}, pi)}; }
  Figure figure(biped(), place);
  must(plant_feet(figure.world, figure.entity, both_feet));
  set_ground_query(figure.world, on_plane ? nullptr : slope);
  if (on_plane) detail::set_ground_plane(figure.world, figure.entity, {0, {-1, 2, 0}});
  figure.update(3);

  const Vec3 normal = normalize(Vec3{-1, 2, 0});
  CHECK(dot(figure.in_world("left_ankle"), normal) == near(0.1F));
  CHECK(dot(figure.in_world("right_ankle"), normal) == near(0.1F));
  CHECK(dot(figure.in_world("left_toe"), normal) == near(0.0F));
  CHECK(rotate(place.rotation, figure.joint("right_ankle").column(1)) == near(normal));
  CHECK(figure.at("left_ankle").x == near(0.2F));
  CHECK(figure.at("pelvis").y ==
        near(std::min(figure.at("left_ankle").y, figure.at("right_ankle").y) + 0.9F));
  CHECK(figure.at("left_knee").z >= 0.0999F);
  CHECK(figure.at("right_knee").z >= 0.0999F);
}

TEST_CASE("ik: planting takes ground that is set, within its limits") {
  Figure figure;
  FootPlanting planting = both_feet;
  planting.max_step = 0.3F;
  planting.max_tilt = radians(30);
  must(plant_feet(figure.world, figure.entity, planting));
  CHECK(figure.update().at("left_knee") == near(Vec3{0.2F, 0.55F, 0.1F}));

  set_ground(figure.world, figure.entity, 0, Ground{-5});
  set_ground(figure.world, figure.entity, 0, Ground{NAN});
  CHECK(figure.update().at("pelvis").y == near(0.7F));
  CHECK(figure.at("left_ankle").y == near(-0.2F));
  CHECK(figure.at("right_ankle").y == near(0.1F));

  planting.weight = 0.5F;
  must(plant_feet(figure.world, figure.entity, planting));
  set_ground(figure.world, figure.entity, 1, Ground{0, {1, 0, 0}});
  CHECK(figure.update().at("pelvis").y == near(0.85F));
  CHECK(figure.joint("right_ankle").column(1).x == near(std::sin(radians(15))));
  stop_planting_feet(figure.world, figure.entity);
  CHECK(figure.update().at("pelvis").y == near(1.0F));
}

TEST_CASE("ik: the game's hook edits the pose after the goals") {
  Figure figure;
  must(add_ik(figure.world, figure.entity, kick));
  Vec3 seen;
  const PoseHook hook = [](void* context, Entity, const Model& model, std::span<Matrix> pose) {
    *static_cast<Vec3*>(context) = pose[*model.find_joint("left_ankle")].position();
    CHECK(move_joint(model, pose, 0, {0, 0, 1}));
    CHECK(turn_joint(model, pose, *model.find_joint("pelvis"), from_axis_angle({1, 0, 0}, pi / 2)));
    CHECK(!turn_joint(model, pose, model.joint_count(), {}));
    CHECK(!move_joint(model, pose.first(1), 0, {}));
  };
  set_pose_hook(figure.world, figure.entity, hook, &seen);
  CHECK(figure.update(2).at("head") == near(Vec3{0, 1, 1.7F}));
  CHECK(seen == near(kick.target.point));
  set_pose_hook(figure.world, figure.entity, nullptr);
  CHECK(figure.update().at("head") == near(Vec3{0, 1.7F, 0}));
}

TEST_CASE("ik: goals roll back, and follow their joints through a reload") {
  Figure figure;
  must(add_ik(figure.world, figure.entity, kick));
  must(plant_feet(figure.world, figure.entity, both_feet));
  set_ground(figure.world, figure.entity, 1, Ground{0.2F});
  std::vector<std::byte> snapshot;
  figure.world.save(snapshot);
  const Matrix ankle = figure.update().joint("left_ankle");
  figure.world.destroy(figure.entity);
  must(figure.world.restore(snapshot));
  CHECK(figure.update().joint("left_ankle") == ankle);

  TestRig rig = biped();
  rig.joints.insert(rig.joints.begin(), {"origin", -1, {}});
  for (std::size_t joint = 1; joint < rig.joints.size(); ++joint) ++rig.joints[joint].parent;
  const Bundle longer = rig.bundle();
  must(figure.world.reload(figure.bundle, longer));
  CHECK(figure.update().at("left_ankle") == near(kick.target.point));
  CHECK(figure.at("right_ankle").y == near(0.3F));
  must(figure.world.reload(longer, stick_figure().bundle()));
  CHECK(figure.update().at("foot") == near(Vec3{}));
}

TEST_CASE("ik: threads change nothing, and a steady update allocates nothing") {
  const auto play = [](const WorldOptions& threads) {
    Figure figure(biped(), {}, threads);
    set_ground_query(figure.world, slope);
    Entity last = figure.entity;
    for (int i = 0; i < 400; ++i) {
      const Entity target = figure.marker({0, 0, static_cast<float>(i)});
      if (i % 3 == 0) must(attach(figure.world, target, last, "head"));
      last = figure.spawn();
      must(plant_feet(figure.world, last, both_feet));
      must(add_ik(figure.world, last, IkGoal::look_at("head", {target, {1, 0, 0}})));
    }
    figure.update(5);
    const std::size_t before = allocation_count();
    figure.update(5);
    CHECK(allocation_count() == before);
    const std::span<const Matrix> pose = joint_matrices(figure.world, last);
    return std::vector<Matrix>(pose.begin(), pose.end());
  };
  ThreadPool pool(3);
  CHECK(play({}) == play({pool.parallel_for()}));
}

}  // namespace
}  // namespace animkiln::test
