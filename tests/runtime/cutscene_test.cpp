#include <animkiln/animkiln.h>

#include <algorithm>

#include "tests/runtime/graph/fighter.h"
#include "tests/support/assets.h"

namespace animkiln::test {
namespace {

/// The actor walks from 0.3 s, picks the box up at 0.5 s and drops it at 0.9 s. A spark lasts 1 s.
SceneDesc errand() {
  return {.entities = {{.name = "actor",
                        .model = "rig",
                        .transform = {{5, 0, 0}},
                        .play = "idle",
                        .ik = {{IkGoal::look_at("head", Vec3{9, 3, 0})}}},
                       {.name = "box", .properties = {{"lamp", 1}}},
                       {.name = "spark", .play = "vanish"}},
          .cues = {{.time = 0.3, .entity = "actor", .play = "walk"},
                   {.time = 0.5, .entity = "box", .attach = "actor", .joint = "hand"},
                   {.time = 0.6,
                    .entity = "actor",
                    .ik_weight = 0.5F,
                    .event = CueEvent{"line", 2, "Hello"}},
                   {.time = 0.9, .entity = "box", .set = {{"lamp", 7}}, .detach = true}},
          .exact = true};
}

struct Lamp {
  float brightness = 0;
};

struct Theatre : Actor {
  explicit Theatre(const SceneDesc& desc = errand())
      : Actor(actor_bundle(fighter_rig(), [&](BundleBuilder& builder) {
          builder.add("errand", encode(desc));
          builder.add("vanish", encode(SequenceDesc{{step::wait(1), step::destroy()}}));
        })) {
    must(register_property(world, "lamp", &Lamp::brightness));
  }

  void start(const SpawnOptions& options = {}) {
    scene = must(spawn_scene(world, must(bundle.find<Scene>("errand")), options));
  }
  Entity named(Name name) const { return find_entity(world, scene, name); }
  Vec3 box() const { return world_transform(world, named("box")).position; }

  Entity scene;
};

TEST_CASE("cutscene: exact cues play, attach, detach and fire at their own moments") {
  for (const int updates : cuts) {
    Theatre theatre;
    theatre.start();
    theatre.run(1.2, updates);
    CHECK(theatre.box() == near(Vec3{6.6F, 2.5F, 0}));
    CHECK(ik_goals(theatre.world, theatre.named("actor"))[0].weight == 0.5F);
    const auto line = std::ranges::find(theatre.events, "line", &Event::name);
    REQUIRE(line != theatre.events.end());
    CHECK(line->text == "Hello");
    CHECK(theatre.event_times[line - theatre.events.begin()] == doctest::Approx(0.6));
  }
}

TEST_CASE("cutscene: it seeks both ways and skips, fires nothing, and holds the rest still") {
  Theatre theatre;
  theatre.play("walk");
  theatre.start();
  const Entity box = theatre.named("box");
  theatre.world.add<Lamp>(box);
  must(skip_scene(theatre.world, theatre.scene));
  CHECK(*scene_time(theatre.world, theatre.scene) == doctest::Approx(1.3));
  CHECK(theatre.box() == near(Vec3{6.6F, 2.5F, 0}));
  CHECK(theatre.world.get<Lamp>(box).brightness == 7);
  CHECK_FALSE(theatre.named("spark"));
  theatre.run(0);
  CHECK(theatre.events.empty());
  CHECK(theatre.animator.time() == 0);

  must(seek_scene(theatre.world, theatre.scene, 0.55));
  CHECK(theatre.named("box") == box);
  CHECK(theatre.named("spark"));
  CHECK(theatre.box() == near(Vec3{6.25F, 2.5F, 0}));
  CHECK(theatre.world.get<Lamp>(box).brightness == 1);
  CHECK(ik_goals(theatre.world, theatre.named("actor"))[0].weight == 1);
  theatre.run(0.6, 3);
  CHECK(theatre.count("line") == 1);
  CHECK(theatre.box() == near(Vec3{6.6F, 2.5F, 0}));
  CHECK_FALSE(theatre.named("spark"));
  CHECK_FALSE(seek_scene(theatre.world, box, 0));
}

TEST_CASE("cutscene: a role takes the transform, the play and the IK over a fade") {
  Theatre theatre;
  theatre.play("far");
  theatre.start({.roles = {{"actor", theatre.entity, true, true, true, 0.2}}});
  theatre.run(0.1, 2);
  CHECK(theatre.transform().position == near(Vec3{2.5F, 0, 0}));
  CHECK(theatre.moved().x == near(5.0F));
  CHECK(ik_goals(theatre.world, theatre.entity)[0].weight == near(0.5F));

  must(seek_scene(theatre.world, theatre.scene, 0.55));
  CHECK(theatre.box() == near(Vec3{6.25F, 2.5F, 0}));
  CHECK(ik_goals(theatre.world, theatre.entity)[0].weight == 1);
  theatre.world.destroy(theatre.scene);
  CHECK(ik_goals(theatre.world, theatre.entity).empty());
}

TEST_CASE("cutscene: a skip leaves a role what the game has given it") {
  Theatre theatre;
  const std::string_view morph = model_of(theatre.world, theatre.entity)->morph_name(0);
  must(set_morph(theatre.world, theatre.entity, morph, 0.75F));
  must(scale_to(theatre.world, theatre.entity, {2, 2, 2}, {.duration = 1}));
  theatre.start({.roles = {{"actor", theatre.entity}}});
  must(skip_scene(theatre.world, theatre.scene));
  theatre.run(1);
  CHECK(morph_weights(theatre.world, theatre.entity)[0] == 0.75F);
  CHECK(theatre.transform().scale == near(Vec3{2, 2, 2}));
}

}  // namespace
}  // namespace animkiln::test
