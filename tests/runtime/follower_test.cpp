#include <animkiln/follower.h>
#include <animkiln/tween.h>

#include <cmath>
#include <set>

#include "tests/runtime/stage.h"
#include "tests/support/allocations.h"

using namespace animkiln;
using namespace animkiln::test;

namespace {

Bundle path_bundle(const SplineDesc& desc, std::string name = "path") {
  BundleBuilder builder;
  builder.add(std::move(name), encode(desc));
  return must(builder.finish());
}

struct Flying : Stage {
  explicit Flying(const SplineDesc& desc) : bundle(path_bundle(desc)) {}

  Entity launch(const FollowOptions& options = {}, Vec3 from = {}) {
    const Entity entity = entity_at(from);
    must(follow(world, entity, must(bundle.find<Spline>("path")), options));
    return entity;
  }
  Vec3 axis(Entity entity, int column) const { return world_matrix(world, entity).column(column); }

  Bundle bundle;
};

SplineDesc wild_spline() {
  SplineDesc desc = arc_spline();
  desc.points[1].x = 2;
  desc.constant_speed = true;
  desc.offsets = {.orbit = {0.5F, 2.3F}, .horizontal = {0.2F, 3}};
  desc.random = {.reflect = true, .jitter = 0.5F};
  return desc;
}

}  // namespace

TEST_CASE("follower: it waits, eases along, and finishes once") {
  Flying stage(line_spline());
  const Entity entity = stage.launch({.duration = 2, .delay = 1, .ease = Ease::in_quad}, {9, 9, 9});
  stage.run(0.5);
  CHECK(stage.place(entity) == Vec3{9, 9, 9});
  stage.run(1.5);
  CHECK(stage.place(entity) == near(Vec3{0, 0, 0.75F}));
  CHECK(follow_progress(stage.world, entity) == 0.5F);

  stage.run(1, 10);
  CHECK(stage.place(entity) == Vec3{0, 0, 3});
  stage.run(1);
  CHECK(stage.events() == "!path");
  CHECK_FALSE(follow_progress(stage.world, entity));
}

TEST_CASE("follower: it ends exactly on the last point, whatever its ease and offsets") {
  SplineDesc desc = line_spline();
  desc.offsets = {.orbit = {1, 2.3F}, .taper = false};
  Flying stage(desc);
  const Entity entities[] = {stage.launch(), stage.launch({.ease = Ease::bounce}),
                             stage.launch({.duration = 0})};
  stage.run(1.25);
  for (const Entity entity : entities) CHECK(stage.place(entity) == Vec3{0, 0, 3});
  CHECK(stage.world.events().size() == 3);
  CHECK(stage.world.events()[0].age == 0.25);
}

TEST_CASE("follower: an ease that overshoots goes on past the end") {
  Flying stage(line_spline());
  const Entity entity = stage.launch({.ease = Ease::out_back});
  stage.run(0.6);
  CHECK(Ease(Ease::out_back)(0.6F) > 1.05F);
  CHECK(stage.place(entity) == near(Vec3{0, 0, 3 * Ease(Ease::out_back)(0.6F)}));
}

TEST_CASE("follower: it loops and turns round without drifting") {
  Flying stage(line_spline());
  const Entity looping = stage.launch({.loop = LoopMode::loop});
  const Entity turning = stage.launch({.loop = LoopMode::ping_pong, .face = true});
  stage.run(36001.25, 7001);
  CHECK(stage.place(looping) == near(Vec3{0, 0, 0.75F}));
  CHECK(stage.place(turning) == near(Vec3{0, 0, 2.25F}));
  CHECK(stage.axis(turning, 2) == near(Vec3{0, 0, -1}));
  CHECK(stage.log.empty());
}

TEST_CASE("follower: it faces the way that it travels, offsets and all") {
  Flying stage(wild_spline());
  const Entity target = stage.entity_at({8, 1, 3});
  const Entity plain = stage.launch({.target = target});
  const Entity facing = stage.launch({.face = true, .target = target});
  for (int i = 0; i < 8; ++i) {
    stage.run(0.11);
    const Vec3 before = stage.place(facing);
    stage.run(0.001);
    CHECK(dot(normalize(stage.place(facing) - before), stage.axis(facing, 2)) > 0.98F);
  }
  CHECK(stage.world.get<Transform>(plain).rotation == Quat{});
}

TEST_CASE("follower: x and y are metres, and z runs from a moving source to a moving target") {
  SplineDesc desc = arc_spline();
  desc.points[1].x = desc.points[2].x = 4;
  Flying stage(desc);
  const Entity source = stage.entity_at();
  const Entity target = stage.entity_at({0, 0, 10});
  must(move_to(stage.world, source, {2, 0, 0}));
  must(move_to(stage.world, target, {12, 0, 0}));
  const Entity entity = stage.launch({.duration = 2, .source = source, .target = target});

  // Looking along +X, the frame's x is the world's -Z.
  stage.run(1, 4);
  CHECK(stage.place(entity) == near(Vec3{7, 1.5F, -3}));
  CHECK(followed_points(stage.world, entity).back() == near(Vec3{12, 0, 0}));
  must(move_to(stage.world, target, {-3.3F, 0.7F, 1.1F}));
  stage.run(1, 4);
  CHECK(stage.place(entity) == stage.place(target));
  CHECK(followed_points(stage.world, entity).empty());
}

TEST_CASE("follower: an orbit keeps its radius however far the target is") {
  SplineDesc desc{.points = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 1}}, .constant_speed = true};
  desc.offsets = {.orbit = {0.5F, 1}, .taper = false};
  Flying stage(desc);
  const Entity entity = stage.launch({.target = stage.entity_at({100, 0, 0})});
  stage.run(0.25);
  CHECK(stage.place(entity) == near(Vec3{25, 0.5F, 0}, 1e-3F));
}

TEST_CASE("follower: it sees a target on a path where that is now, whichever set out first") {
  Flying stage(line_spline());
  const Entity target = stage.entity_at();
  const Entity entity = stage.launch({.source = stage.entity_at({1, 0, 0}), .target = target});
  must(follow(stage.world, target, must(stage.bundle.find<Spline>("path")), {.duration = 2}));
  stage.run(1, 2);
  // Its last point is at z = 3: three times as far as the target, which is at z = 1.5.
  CHECK(stage.place(entity) == near(Vec3{-2, 0, 4.5F}));
}

TEST_CASE("follower: a lost source or target stands where it was last seen") {
  Flying stage(arc_spline());
  const Entity source = stage.entity_at({1, 0, 0});
  const Entity target = stage.entity_at({1, 0, 4});
  must(move_by(stage.world, target, {0, 0, 8}));
  const Entity entity = stage.launch({.source = source, .target = target});
  stage.run(0.25);
  stage.world.destroy(source);
  stage.world.destroy(target);
  stage.entity_at({50, 50, 50});
  stage.run(0.25);
  CHECK(stage.place(entity) == near(Vec3{1, 1.5F, 3}));
  stage.run(0.5);
  CHECK(stage.place(entity) == near(Vec3{1, 0, 6}));
}

TEST_CASE(
    "follower: without a source it leaves from where it is, and without a target flies ahead") {
  Flying stage(arc_spline());
  const Entity caster = stage.entity_at({0, 0, 5});
  stage.world.get<Transform>(caster).rotation = from_axis_angle({0, 1, 0}, pi / 2);
  const Entity seeking = stage.launch({.target = caster}, {0, 0, 1});
  const Entity ahead = stage.launch({.source = caster});
  stage.run(0.5, 5);
  CHECK(stage.place(seeking) == near(Vec3{0, 1.5F, 3}));
  CHECK(stage.place(ahead) == near(Vec3{0.5F, 1.5F, 5}));
}

TEST_CASE("follower: it does not chase itself, nor fail when source and target meet") {
  Flying stage(arc_spline());
  const Spline spline = must(stage.bundle.find<Spline>("path"));
  const Entity target = stage.entity_at({0, 0, 4});
  const Entity entity = stage.entity_at();
  must(follow(stage.world, entity, spline, {.source = entity, .target = target}));
  const Entity tossed = stage.launch({.face = true, .source = target, .target = target});
  stage.run(0.5, 5);
  CHECK(stage.place(entity) == near(Vec3{0, 1.5F, 2}));
  CHECK(stage.place(tossed) == near(Vec3{0, 1.5F, 4}));
}

TEST_CASE("follower: a plain path is in the parent's space, and a homing one in the world's") {
  Flying stage(line_spline());
  const Entity parent = stage.world.create();
  stage.world.add(parent, Transform{{5, 0, 0}, from_axis_angle({0, 1, 0}, pi / 2), {2, 2, 2}});
  const Entity plain = stage.launch();
  const Entity homing = stage.launch(
      {.face = true, .source = stage.entity_at(), .target = stage.entity_at({0, 0, -2})});
  must(attach(stage.world, plain, parent));
  must(attach(stage.world, homing, parent));
  stage.run(0.5);
  CHECK(stage.place(plain) == near(Vec3{8, 0, 0}));
  CHECK(followed_points(stage.world, plain).back() == near(Vec3{11, 0, 0}));
  CHECK(stage.place(homing) == near(Vec3{0, 0, -3}));
  CHECK(stage.axis(homing, 2) == near(Vec3{0, 0, -2}));
}

TEST_CASE("follower: one definition makes a barrage, and a seed repeats a path") {
  Flying stage(wild_spline());
  const Entity target = stage.entity_at({0, 0, 10});
  std::vector<Entity> missiles(50);
  for (Entity& missile : missiles) missile = stage.launch({.target = target});
  const Entity twins[] = {stage.launch({.target = target, .seed = 9}),
                          stage.launch({.target = target, .seed = 9})};
  stage.run(0.4);
  std::set<float> sideways;
  for (const Entity missile : missiles) sideways.insert(stage.place(missile).x);
  CHECK(sideways.size() == missiles.size());
  CHECK(*sideways.begin() < 0);
  CHECK(*sideways.rbegin() > 0);
  CHECK(stage.place(twins[0]) == stage.place(twins[1]));

  stage.run(0.6);
  for (const Entity missile : missiles) CHECK(stage.place(missile) == Vec3{0, 0, 10});
}

TEST_CASE("follower: bad options and stale entities are refused, and stopping leaves it be") {
  Flying stage(line_spline());
  const Spline spline = must(stage.bundle.find<Spline>("path"));
  const Entity gone = stage.entity_at();
  stage.world.destroy(gone);
  const Entity entity = stage.launch();
  CHECK(says(follow(stage.world, gone, spline).error(), "stale"));
  CHECK(says(follow(stage.world, entity, spline, {.target = gone}).error(), "stale"));
  CHECK(says(follow(stage.world, entity, spline, {.duration = -1}).error(), "duration"));
  CHECK(says(follow(stage.world, entity, spline, {.delay = std::nan("")}).error(), "delay"));

  stage.run(0.5);
  stop_following(stage.world, entity);
  stage.run(1);
  CHECK(stage.place(entity) == near(Vec3{0, 0, 1.5F}));
  CHECK(stage.log.empty());
}

TEST_CASE("follower: a reload keeps its progress, and stops it if the spline has gone") {
  Flying stage(line_spline());
  const Entity entity = stage.launch();
  stage.run(0.25);
  SplineDesc longer = line_spline();
  for (Vec3& point : longer.points) point.z *= 2;
  const Bundle fresh = path_bundle(longer);
  must(stage.world.reload(stage.bundle, fresh));
  stage.run(0.25);
  CHECK(stage.place(entity) == near(Vec3{0, 0, 3}));

  must(stage.world.reload(fresh, path_bundle(longer, "renamed")));
  stage.run(1);
  CHECK(stage.place(entity) == near(Vec3{0, 0, 3}));
  CHECK(stage.log.empty());
}

TEST_CASE(
    "follower: a restore replays the same bits, new seeds too, and flying allocates nothing") {
  Flying stage(wild_spline());
  const FollowOptions options{.face = true, .target = stage.entity_at({3, 0, 10})};
  const Entity first = stage.launch(options);
  std::vector<std::byte> snapshot;
  stage.world.save(snapshot);
  const auto play_on = [&] {
    const Entity second = stage.launch(options);
    stage.run(0.1);
    const std::size_t before = allocation_count();
    stage.run(0.5, 30);
    CHECK(allocation_count() == before);
    return std::pair(stage.world.get<Transform>(first), stage.world.get<Transform>(second));
  };
  const auto outcome = play_on();
  must(stage.world.restore(snapshot));
  CHECK(play_on() == outcome);
}
