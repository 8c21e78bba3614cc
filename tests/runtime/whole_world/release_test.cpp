#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/play.h>
#include <animkiln/player.h>
#include <animkiln/scene.h>
#include <animkiln/sequence.h>

#include <functional>

#include "runtime/src/ecs/world_core.h"
#include "tests/runtime/stage.h"
#include "tests/runtime/whole_world/everything.h"
#include "tests/support/allocations.h"
#include "tests/support/rig.h"

// How long bundles live: under kept views, and after a release.
namespace animkiln::test {
namespace {

Bundle copy_of(const Bundle& bundle, std::string_view label = "copy") {
  return must(Bundle::adopt({bundle.bytes().begin(), bundle.bytes().end()}, label));
}

Bundle line_of(float length) {
  BundleBuilder builder;
  builder.add("line",
              encode(SplineDesc{
                  .points = {{}, {0, 0, length / 3}, {0, 0, 2 * length / 3}, {0, 0, length}}}));
  return must(builder.finish("shot"));
}

/// Its clip "reach" moves the hand from x = 1, at `speed` metres a second.
Bundle reaching(float speed) {
  TestRig rig = stick_figure();
  rig.clips = {{.name = "reach", .motion = [=](float time, RigPose& pose) {
                  pose.joints[stick::hand].position.x += speed * time;
                }}};
  return rig.bundle();
}

float hand_x(const World& world, Entity entity) {
  return joint_matrices(world, entity)[stick::hand].position().x;
}

/// What the updates and look-ups of a world may have to go through.
std::size_t asset_ids(const World& world) { return detail::WorldCore::of(world).assets.size(); }

TEST_CASE("views: those kept over a reload still play") {
  World world;
  Bundle live = reaching(1);
  const Entity hero = spawn_model(world, must(live.model("rig")));
  const Clip clip = must(live.clip("reach"));
  const Model model = must(live.model("rig"));
  const Bundle fresh = reaching(2);
  must(world.reload(live, fresh));
  live = fresh;
  world.update(0);

  const Entity twin = spawn_model(world, model);
  must(world.get<Animator>(hero).play(clip));
  must(world.get<Animator>(twin).play(must(live.clip("reach"))));
  world.update(0.5);
  CHECK(clip.name() == "reach");
  CHECK(hand_x(world, hero) == doctest::Approx(1.5).epsilon(1e-3));
  CHECK(hand_x(world, twin) == doctest::Approx(2).epsilon(1e-3));

  must(world.reload(clip.bundle(), live));
  world.update(0);
  CHECK(hand_x(world, hero) == doctest::Approx(2).epsilon(1e-3));
}

TEST_CASE("views: the last one frees its bundle, and a copy allocates nothing") {
  const std::size_t at_start = allocated_bytes();
  std::optional<Spline> line = must(line_of(3).find<Spline>("line"));
  const std::size_t allocations = allocation_count();
  std::optional<Spline> copy = line;
  line.reset();
  CHECK(allocation_count() == allocations);
  CHECK(allocated_bytes() > at_start);
  CHECK(copy->path().point(0.5F) == near(Vec3{0, 0, 1.5F}));
  copy.reset();
  CHECK(allocated_bytes() == at_start);
}

struct Sampler {
  std::optional<Clip> clip;
  std::optional<Clip> next;

  void steer(Steering& /*steering*/) {
    if (next) clip = *next;
    next.reset();
  }
  void pose(const Model& model, LocalPose pose) const { sample_clip(model, *clip, 0.5, pose); }
};

struct Hoarder {
  float weight = 0;
  std::vector<float> history;
};
static_assert(!detail::NodeState<Hoarder>);

TEST_CASE("views: a custom node may hold them, through rollback and reload") {
  const std::size_t at_start = allocated_bytes();
  {
    World world;
    register_node<Sampler>(world, "sampler");
    Bundle live = reaching(1);
    const Entity hero = spawn_model(world, must(live.model("rig")));
    Animator animator = world.get<Animator>(hero);
    const Node node = must(animator.graph().add_custom(Sampler{.next = must(live.clip("reach"))}));
    must(animator.play(node));
    std::vector<std::byte> snapshot;
    world.save(snapshot);
    for (int round = 0; round < 8; ++round) {
      const Bundle fresh = reaching(2);
      must(world.reload(live, fresh));
      live = fresh;
      must(world.restore(snapshot));
      world.update(0.1);
      CHECK(hand_x(world, hero) == doctest::Approx(1.5).epsilon(1e-3));
      CHECK(animator.graph().custom<Sampler>(node)->clip->name() == "reach");
    }
  }
  CHECK(allocated_bytes() == at_start);
}

TEST_CASE("release: streaming every kind of asset keeps memory and tables flat") {
  const std::array<Bundle, 2> levels = {everything(), everything({2, true})};
  bool by_call = true;
  SUBCASE("by a call") {}
  SUBCASE("by the option") { by_call = false; }
  World world({.release_after = by_call ? INFINITY : 0.2});
  // It stays throughout, and plays as in a world that streams nothing.
  World calm;
  const Scene party = must(levels[0].find<Scene>("party"));
  const Entity calm_hero = find_entity(calm, must(spawn_scene(calm, party)), "hero");
  Entity hero;

  std::size_t bytes = 0;
  std::size_t ids = 0;
  for (int round = 0; round < 60; ++round) {
    const Bundle level = copy_of(levels[round % 2]);
    const Entity scene = must(spawn_scene(world, must(level.find<Scene>("party"))));
    if (round == 0) hero = find_entity(world, must(spawn_scene(world, party)), "hero");
    if (by_call) world.release(level);
    for (int update = 0; update < 16; ++update) {
      if (update == 8) world.destroy(scene);
      world.update(0.25);
      calm.update(0.25);
      if (update < 8) REQUIRE(world.holds(level));
    }
    REQUIRE_FALSE(world.holds(level));
    REQUIRE(world.get<Transform>(hero) == calm.get<Transform>(calm_hero));
    if (round == 19) {
      bytes = allocated_bytes();
      ids = asset_ids(world);
    }
  }
  CHECK(asset_ids(world) == ids);
  // A fraction of one bundle, after 40 more.
  CHECK(allocated_bytes() < bytes + levels[0].bytes().size() / 4);
}

TEST_CASE("release: a spline for each shot flies its own path, and leaves nothing behind") {
  Stage stage;
  std::array<Entity, 3> shots;
  for (Entity& shot : shots) shot = stage.entity_at();
  std::size_t bytes = 0;
  for (int round = 0; round < 300; ++round) {
    const Bundle bundle = line_of(static_cast<float>(round % 7 + 1));
    must(follow(stage.world, shots[round % 3], must(bundle.find<Spline>("line")), {.duration = 2}));
    stage.world.release(bundle);
    stage.world.update(1);
    REQUIRE(stage.place(shots[round % 3]) == near(Vec3{0, 0, (round % 7 + 1) / 2.0F}));
    if (round > 0) REQUIRE(stage.world.events().front().name == "line");
    if (round == 19) bytes = allocated_bytes();
  }
  CHECK(allocated_bytes() == bytes);
  CHECK(asset_ids(stage.world) <= 4);
}

TEST_CASE("release: each kind of use keeps the bundle until it ends") {
  const Bundle cast = everything();
  World world;
  const auto check_held = [&](const char* what,
                              const std::function<void(const Bundle&, Entity)>& use) {
    CAPTURE(what);
    const Bundle extra = copy_of(cast);
    const Entity hero = spawn_model(world, must(cast.model("rig")));
    use(extra, hero);
    world.release(extra);
    for (int update = 0; update < 3; ++update) world.update(0.05);
    CHECK(world.holds(extra));
    world.destroy(hero);
    for (int update = 0; update < 3; ++update) world.update(5);
    CHECK_FALSE(world.holds(extra));
    CHECK(world.holds(cast));
  };
  for (const char* name : {"move", "fighter", "slide", "coin", "patrol"}) {
    for (const double delay : {0, 1}) {
      check_held(name, [&](const Bundle& extra, Entity hero) {
        must(play(world, hero, extra, name, {.delay = delay}));
      });
    }
  }
  check_held("a free node", [&](const Bundle& extra, Entity hero) {
    must(world.get<Animator>(hero).graph().add(must(extra.clip("walk"))));
  });
  check_held("fading out", [&](const Bundle& extra, Entity hero) {
    must(play(world, hero, extra, "slide"));
    must(play(world, hero, cast, "slide", {.fade = 1}));
  });
  check_held("an emitter", [&](const Bundle& extra, Entity hero) {
    must(start_emitter(world, hero, must(extra.find<ParticleEffect>("sparks"))));
  });
  check_held("a trail", [&](const Bundle& extra, Entity hero) {
    must(start_trail(world, hero, must(extra.find<Trail>("ribbon"))));
  });
}

TEST_CASE("release: a cue that has yet to act keeps its bundle") {
  BundleBuilder builder;
  builder.add("slide", encode(slide_clip()));
  builder.add("scene", encode(SceneDesc{{{.name = "box"}},
                                        {{.time = 1, .entity = "box", .play = "slide"}}}));
  const Bundle bundle = must(builder.finish());
  Stage stage;
  const Entity scene = must(spawn_scene(stage.world, must(bundle.find<Scene>("scene"))));
  stage.world.release(bundle);
  stage.run(1.5, 3);
  CHECK(stage.place(find_entity(stage.world, scene, "box")) == near(Vec3{0.5F, 0, 0}));
}

TEST_CASE(
    "release: only a snapshot that uses the bundle is refused, even once its ids are used again") {
  Stage stage;
  World& world = stage.world;
  const Entity shot = stage.entity_at();
  const Bundle first = line_of(2);
  must(follow(world, shot, must(first.find<Spline>("line"))));
  std::vector<std::byte> flying;
  world.save(flying);
  stop_following(world, shot);
  std::vector<std::byte> landed;
  world.save(landed);
  world.release(first);
  world.update(1);

  must(follow(world, shot, must(line_of(8).find<Spline>("line")), {.duration = 1}));
  CHECK(says(world.restore(flying).error(), "shot: spline \"line\""));
  world.update(0.5);
  CHECK(stage.place(shot) == near(Vec3{0, 0, 4}));
  must(world.restore(landed));
  CHECK(stage.place(shot) == near(Vec3{}));
}

TEST_CASE("release: with release_after, any younger snapshot can be restored") {
  World world({.release_after = 1});
  const Entity shot = world.create();
  std::array<std::vector<std::byte>, 4> snapshots;
  std::vector<std::byte> present;
  for (int frame = 0; frame < 100; ++frame) {
    must(follow(world, shot, must(line_of(static_cast<float>(frame + 1)).find<Spline>("line")),
                {.duration = 0.25}));
    world.save(snapshots[frame % 4]);
    world.update(0.25);
    if (frame < 3) continue;
    world.save(present);
    must(world.restore(snapshots[(frame - 2) % 4]));
    world.update(0.25);
    REQUIRE(world.get<Transform>(shot).position == near(Vec3{0, 0, frame - 1.0F}));
    must(world.restore(present));
  }
  CHECK(asset_ids(world) <= 8);
}

}  // namespace
}  // namespace animkiln::test
