#include <animkiln/animator.h>
#include <animkiln/blend.h>
#include <animkiln/character.h>
#include <animkiln/particles.h>
#include <animkiln/play.h>
#include <animkiln/scene.h>
#include <animkiln/sequence.h>

#include <cmath>

#include "tests/runtime/stage.h"
#include "tests/support/rig.h"

using namespace animkiln;
using namespace animkiln::test;

namespace {

Result<Bundle> bundle_of(const SceneDesc& scene, float slide_reach = 1) {
  BundleBuilder builder;
  TestRig rig = stick_figure();
  const auto reach = [](float time, RigPose& pose) { pose.joints[stick::hand].position.x += time; };
  rig.clips = {{.name = "idle", .motion = [](float, RigPose&) {}},
               {.name = "reach", .motion = reach}};
  rig.add_to(builder);

  Step fly = step::follow("arc");
  fly.follow.source = "hero";
  fly.follow.target = "foe";
  const BlendTree move{.x = "speed", .children = {{.clip = "idle"}, {.clip = "reach", .at = {1}}}};
  builder.add("move", encode(BlendDesc{move}));
  builder.add("slide", encode(slide_clip(slide_reach)));
  builder.add("line", encode(line_spline()));
  builder.add("arc", encode(arc_spline()));
  builder.add("missile", encode(SequenceDesc{{step::wait(1), fly, step::destroy()}}));
  const TweenDesc dash{TweenType::move_to, {2, 0, 6}, {.from = Vec3{2, 0, 0}}};
  builder.add("dash", encode(SequenceDesc{{step::tween(dash)}}));
  builder.add("shoot", encode(SequenceDesc{{fly}}));
  builder.add("jet", encode(ParticleDesc{.rate = 2, .lifetime = 100, .speed = 1}));
  builder.add("main", encode(scene));
  return builder.finish();
}

struct Spawned : Stage {
  explicit Spawned(const SceneDesc& desc) : bundle(must(bundle_of(desc))) {}

  Result<Entity> spawn(const SpawnOptions& options = {}) {
    Result<Entity> spawned = spawn_scene(world, must(bundle.find<Scene>("main")), options);
    if (spawned) scene = *spawned;
    return spawned;
  }
  Entity named(Name name) const { return find_entity(world, scene, name); }
  Vec3 at(Name name) const { return place(named(name)); }

  Bundle bundle;
  Entity scene;
};

SceneDesc duel() {
  return {{{.name = "shot", .play = "missile"},
           {.name = "hero", .transform = {{2, 0, 0}}},
           {.name = "foe", .transform = {{2, 0, 6}}}}};
}

}  // namespace

TEST_CASE("scene: children may come before their parents, and ride on joints") {
  Spawned stage({{{.name = "gem", .parent = "sword", .transform = {{0, 0, 1}}},
                  {.name = "sword", .parent = "hero", .joint = "hand"},
                  {.name = "hero", .model = "rig", .transform = {{10, 0, 0}}, .play = "reach"}}});
  must(stage.spawn());
  stage.run(0.5);
  CHECK(stage.at("gem") == near(Vec3{11.5F, 2.5F, 1}));
  CHECK_FALSE(parent_of(stage.world, stage.named("hero")));
  CHECK_FALSE(stage.named("nobody"));
}

TEST_CASE("scene: nothing is emitted on the way to where a step starts, nor by what rides along") {
  for (const char* sequence : {"dash", "shoot"}) {
    for (const int updates : {1, 7, 60}) {
      SceneDesc desc = duel();
      desc.entities[0] = {.name = "shot", .play = sequence, .emitter = "jet"};
      desc.entities.push_back({.name = "tail", .parent = "shot", .emitter = "jet"});
      Spawned stage(desc);
      must(stage.spawn());
      stage.run(1, updates);
      for (const char* name : {"shot", "tail"}) {
        const auto jet = list_particles(stage.world, stage.named(name));
        CHECK(jet.at(0).position == near(Vec3{2, 0, 1}));
        CHECK(jet.at(1).position.z == near(3.5F));
      }
    }
  }
}

TEST_CASE("scene: an emitter starts turned as its tween does") {
  const TweenDesc turn{TweenType::rotate_to, {0, pi, 0}, {.from = Vec3{0, pi / 2, 0}}};
  Spawned stage({{{.name = "nozzle", .tweens = {turn}, .emitter = "jet"}}});
  must(stage.spawn());
  stage.run(1);
  CHECK(list_particles(stage.world, stage.named("nozzle")).at(0).position == near(Vec3{1, 0, 0}));
}

TEST_CASE("scene: every part of an entity comes back from the bundle") {
  const SceneEntity full{
      .name = "a",
      .model = "rig",
      .sprite = Sprite{.size = {3, 4}, .rotation = 1, .frame = 5},
      .properties = {{"light.color", Color{1, 0, 0, 1}}},
      .speed = 2,
      .layers = {{"reach", "upper", 0.5F, 3}},
      .ik = {{IkGoal::look_at("head", Vec3{1, 2, 3}, 0.5F), "a"}},
      .plant_feet = FootPlanting{"root", {{{"hip", "knee", "foot"}}}, 0.25F},
      .ground = Ground{0.125F},
      .follow = FollowDesc{"line", {.duration = 3, .face = true, .seed = 4}, "a"},
      .emitter = "sparks",
      .emitter_options = {.joint = "hand", .seed = 6},
      .trail = "ribbon",
      .trail_options = {{"hand"}, TrailAnchor{"head", {0, 1, 0}}}};
  const Bundle bundle = must(bundle_of({{full}, {{1, "a", "slide", {.fade = 0.5}}}}));
  const SceneDesc back = must(bundle.find<Scene>("main")).describe();
  CHECK(encode(back).bytes == encode(SceneDesc{{full}, {{1, "a", "slide", {.fade = 0.5}}}}).bytes);

  const SceneEntity& got = back.entities.at(0);
  CHECK(got.sprite == full.sprite);
  CHECK(got.properties.at(0).value == full.properties[0].value);
  CHECK(got.layers.at(0).speed == 3);
  CHECK(got.ik.at(0).goal.joints[0] == Name("head"));
  CHECK(got.plant_feet->legs[0][2] == Name("foot"));
  CHECK(got.ground->height == 0.125F);
  CHECK(got.follow->options.seed == 4);
  CHECK(got.emitter_options.seed == 6);
  CHECK(got.trail_options.to->offset == Vec3{0, 1, 0});
}

TEST_CASE("scene: parameters, speed, layers and IK reach the character") {
  Spawned stage({{{.name = "mixed",
                   .model = "rig",
                   .play = "move",
                   .speed = 2,
                   .parameters = {{"speed", 0.5F}}},
                  {.name = "layered",
                   .model = "rig",
                   .play = "idle",
                   .speed = 2,
                   .layers = {{"reach", "upper", 0.5F}}},
                  {.name = "kicking",
                   .model = "rig",
                   .ik = {{IkGoal::two_bone({"hip", "knee", "foot"}, {}, Vec3{0, 1, 5}), "ball"}}},
                  {.name = "ball", .transform = {{0, 1, 1}}}}});
  must(stage.spawn());
  stage.run(0.25);
  const auto joint = [&](Name entity, std::size_t index) {
    return joint_matrices(stage.world, stage.named(entity))[index].position();
  };
  CHECK(joint("mixed", stick::hand) == near(Vec3{1.25F, 2.5F, 0}));
  CHECK(joint("layered", stick::hand) == near(Vec3{1.25F, 2.5F, 0}));
  CHECK(joint("kicking", stick::foot) == near(Vec3{0, 1, 1}));
}

TEST_CASE("scene: spawned at a transform, its clips, tweens and paths are relative to it") {
  Spawned stage({{{.name = "slid", .play = "slide"},
                  {.name = "tweened", .tweens = {{TweenType::move_to, {0, 2, 0}}}},
                  {.name = "led", .follow = FollowDesc{"line"}}}});
  must(stage.spawn({.transform = Transform{{10, 0, 0}, from_axis_angle({0, 1, 0}, pi / 2)}}));
  stage.run(0.5);
  CHECK(stage.at("slid") == near(Vec3{10, 0, -0.5F}));
  CHECK(stage.at("tweened") == near(Vec3{10, 1, 0}));
  CHECK(stage.at("led") == near(Vec3{11.5F, 0, 0}));
}

TEST_CASE("scene: a cue acts just before the first update that starts at its time or later") {
  Spawned stage({{{.name = "a"}, {.name = "hero", .model = "rig", .play = "move"}},
                 {{.time = 1.05, .entity = "hero", .set = {{"speed", 1}}},
                  {.time = 1, .entity = "a", .play = "slide"},
                  {.time = 0, .entity = "a", .set = {{"transform.scale", Vec3{2, 2, 2}}}}}});
  stage.run(7);
  must(stage.spawn());
  const auto speed = [&] {
    return stage.world.get<Animator>(stage.named("hero")).parameter("speed");
  };
  stage.run(1, 10);
  CHECK(stage.world.get<Transform>(stage.named("a")).scale == Vec3{2, 2, 2});
  CHECK(stage.at("a") == Vec3{});
  stage.run(0.25);
  CHECK(stage.at("a") == near(Vec3{0.25F, 0, 0}));
  CHECK(speed() == 0);
  stage.run(0.25);
  CHECK(speed() == 1);
}

TEST_CASE("scene: cues are part of a snapshot, and play the reloaded asset") {
  const SceneDesc desc{{{.name = "a"}}, {{.time = 1, .entity = "a", .play = "slide"}}};
  Spawned stage(desc);
  must(stage.spawn());
  stage.run(0.5);
  std::vector<std::byte> snapshot;
  stage.world.save(snapshot);
  stage.run(1, 4);
  stage.world.destroy(stage.scene);

  must(stage.world.restore(snapshot));
  CHECK(stage.at("a") == Vec3{});
  must(stage.world.reload(stage.bundle, must(bundle_of(desc, 4))));
  stage.run(1, 4);
  CHECK(stage.at("a") == near(Vec3{2, 0, 0}));
}

TEST_CASE("scene: a step finds its own scene's entities by name, even one that has been lost") {
  Spawned stage(duel());
  const Entity first = must(stage.spawn());
  must(stage.spawn({.transform = Transform{{0, 100, 0}}}));
  stage.run(0.5);
  stage.world.destroy(stage.named("foe"));
  stage.run(1);
  CHECK(stage.place(find_entity(stage.world, first, "shot")) == near(Vec3{2, 1.5F, 3}));
  CHECK(stage.at("shot") == near(Vec3{2, 101.5F, 3}));
}

TEST_CASE("scene: an entity's own target, and then one given in code, replace a step's") {
  SceneDesc desc = duel();
  desc.entities[0].target = "decoy";
  desc.entities.push_back({.name = "decoy", .transform = {{2, 0, -6}}});
  Spawned stage(desc);
  must(stage.spawn());
  stage.run(1.5);
  CHECK(stage.at("shot") == near(Vec3{2, 1.5F, -3}));

  must(run_sequence(stage.world, stage.named("shot"), must(stage.bundle.find<Sequence>("missile")),
                    {.target = stage.entity_at({8, 0, 0})}));
  stage.run(1.5);
  CHECK(stage.at("shot") == near(Vec3{5, 1.5F, 0}));
}

TEST_CASE("scene: the game's entities take roles, and the scene goes with its last own entity") {
  Spawned stage(duel());
  const Entity hero = stage.entity_at();
  const Entity foe = stage.entity_at({0, 0, 10});
  must(stage.spawn({.roles = {{"hero", hero}, {"foe", foe}}}));
  CHECK(stage.named("foe") == foe);
  stage.run(1.5);
  CHECK(stage.at("shot") == near(Vec3{0, 1.5F, 5}));
  stage.run(1, 4);
  CHECK(stage.world.entity_count() == 2);
  CHECK_FALSE(stage.named("foe"));

  must(stage.spawn({.roles = {{"hero", hero}}}));
  stage.world.destroy(stage.scene);
  CHECK(stage.world.entity_count() == 2);
  CHECK(stage.world.alive(hero));
}

TEST_CASE("scene: a destroy step takes along what the scene attached, and spares the game's") {
  SceneDesc desc = duel();
  desc.entities.push_back({.name = "flame", .parent = "shot"});
  desc.entities.push_back({.name = "smoke", .parent = "flame"});
  Spawned stage(desc);
  must(stage.spawn());
  const Entity camera = stage.entity_at();
  must(attach(stage.world, camera, stage.named("shot")));
  stage.run(2);
  CHECK_FALSE(stage.named("flame"));
  CHECK_FALSE(stage.named("smoke"));
  CHECK(stage.named("foe"));
  CHECK(stage.world.alive(camera));
}

TEST_CASE("scene: a small asset cannot stand for a vast one") {
  const std::string name(100'000, 'x');
  SceneDesc desc;
  for (int i = 0; i < 1000; ++i) desc.entities.push_back({.name = std::to_string(i), .play = name});
  CHECK(says(bundle_of(desc).error(), "too long"));

  BundleBuilder builder;
  builder.add("s", encode(SequenceDesc{std::vector(1000, step::event(name))}));
  CHECK(says(builder.finish().error(), "too long"));
}

TEST_CASE("scene: a bundle refuses one whose entities do not add up") {
  const auto refusal = [](const SceneDesc& desc) { return bundle_of(desc).error(); };
  CHECK(says(refusal({{{.name = "a"}, {.name = "a"}}}), "twice"));
  CHECK(says(refusal({{{}}}), "without a name"));
  CHECK(says(refusal({{{.name = "a", .parent = "b"}}}), "\"b\""));
  CHECK(says(refusal({{{.name = "a", .parent = "a"}}}), "cycle"));
  CHECK(says(refusal({{{.name = "c", .parent = "a"},
                       {.name = "a", .parent = "b"},
                       {.name = "b", .parent = "a"}}}),
             "cycle"));
  CHECK(says(refusal({{{.name = "a", .speed = std::nanf("")}}}), "finite"));
  CHECK(says(refusal({{{.name = "a"}}, {{.entity = "b"}}}), "cue"));
  CHECK(says(refusal({{{.name = "a"}}, {{.time = -1, .entity = "a"}}}), "cue"));
}

TEST_CASE("scene: a spawn that fails names the entity and leaves nothing behind") {
  const SceneEntity hero{.name = "hero", .model = "rig", .play = "reach"};
  const std::pair<SceneDesc, std::string_view> cases[] = {
      {{{hero, {.name = "bad", .model = "rog"}}}, "\"rig\""},
      {{{hero, {.name = "bad", .play = "slid"}}}, "\"slide\""},
      {{{hero, {.name = "bad", .parent = "hero", .joint = "tail"}}}, "joint"},
      {{{hero, {.name = "bad", .layers = {{"reach"}}}}}, "model"},
      {{{hero, {.name = "bad", .follow = FollowDesc{"lien"}}}}, "\"line\""},
      {{{hero, {.name = "bad", .emitter = "sparks"}}}, "sparks"},
      {{{hero, {.name = "bad"}}, {{.entity = "bad", .play = "move"}}}, "model"}};
  for (const auto& [desc, words] : cases) {
    Spawned stage(desc);
    const Error error = stage.spawn().error();
    CHECK(says(error, "\"bad\""));
    CHECK(says(error, words));
    CHECK(stage.world.entity_count() == 0);
  }

  Spawned stage(duel());
  CHECK(says(stage.spawn({.roles = {{"villain", stage.entity_at()}}}).error(), "role"));
  CHECK(says(stage.spawn({.roles = {{"foe", Entity{}}}}).error(), "stale"));
}

TEST_CASE("scene: a model's own clip hides a global name") {
  BundleBuilder builder;
  TestRig rig = stick_figure();
  rig.clips = {{.name = "slide", .motion = [](float, RigPose&) {}}};
  rig.add_to(builder);
  builder.add("slide", encode(slide_clip()));
  const Bundle bundle = must(builder.finish());
  const Model model = must(bundle.model("rig"));
  CHECK(must(find_playable(bundle, "slide", &model)).kind() == Clip::asset_kind);
  CHECK(must(find_playable(bundle, "slide")).kind() == PropertyClip::asset_kind);
}
