#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/scene.h>

#include "tests/runtime/stage.h"
#include "tests/support/dice.h"
#include "tests/support/rig.h"

namespace animkiln::test {
namespace {

TEST_CASE("hierarchy: children stay where they are when their parent is destroyed") {
  TestRig rig = stick_figure();
  rig.clips = {{.name = "reach", .motion = [](float time, RigPose& pose) {
                  pose.joints[stick::hand].position.x += time;
                }}};
  const Bundle bundle = rig.bundle();
  Stage stage;
  World& world = stage.world;
  const Quat quarter = from_axis_angle({0, 1, 0}, pi / 2);
  const Entity body =
      spawn_model(world, must(bundle.model("rig")), {{10, 0, 0}, quarter, {2, 2, 2}});
  must(world.get<Animator>(body).play(must(bundle.clip("reach"))));
  const Entity hat = stage.entity_at({0, 3, 0});
  const Entity sword = stage.entity_at();
  const Entity gem = stage.entity_at({0, 0, 1});
  must(attach(world, hat, body));
  must(attach(world, sword, body, "hand"));
  must(attach(world, gem, sword));
  world.update(0.5);

  SUBCASE("at once") { world.destroy(body); }
  SUBCASE("deferred") {
    world.defer_destroy(body);
    world.update(0.25);
  }
  SUBCASE("again after a restore") {
    std::vector<std::byte> snapshot;
    world.save(snapshot);
    world.destroy(body);
    must(world.restore(snapshot));
    CHECK(parent_of(world, sword) == body);
    world.destroy(body);
  }
  // The hand has reached (1.5, 2.5, 0), and the body turns +X to -Z and doubles it.
  CHECK(world.get<Transform>(hat).position == near(Vec3{10, 6, 0}));
  CHECK(world.get<Transform>(sword).position == near(Vec3{10, 5, -3}));
  CHECK(world.get<Transform>(sword).scale == near(Vec3{2, 2, 2}));
  CHECK(stage.place(gem) == near(Vec3{12, 5, -3}));
  CHECK_FALSE(parent_of(world, sword));
  CHECK(parent_of(world, gem) == sword);
}

TEST_CASE("hierarchy: the game's entity stays when the scene that it is attached to goes") {
  BundleBuilder builder;
  builder.add("cart", encode(SceneDesc{{{.name = "seat", .transform = {{0, 1, 0}}}}}));
  const Scene cart = must(must(builder.finish()).find<Scene>("cart"));
  Stage stage;
  const Entity scene = must(spawn_scene(stage.world, cart, {.transform = Transform{{5, 0, 0}}}));
  const Entity rider = stage.entity_at({0, 0, 2});
  must(attach(stage.world, rider, find_entity(stage.world, scene, "seat")));
  stage.world.destroy(scene);
  CHECK(stage.place(rider) == near(Vec3{5, 1, 2}));
  CHECK(stage.world.entity_count() == 1);
}

TEST_CASE("hierarchy: no destroy or detach moves anything, however entities were rearranged") {
  Stage stage;
  Dice dice(7);
  std::vector<Entity> entities(12);
  for (Entity& entity : entities) entity = stage.entity_at(dice.vec3(1));
  for (int round = 0; round < 300; ++round) {
    for (int i = 0; i < 3; ++i)
      attach(stage.world, entities[dice.below(12)], entities[dice.below(4)]);
    std::vector<Vec3> places;
    for (const Entity entity : entities) {
      stage.world.get<Transform>(entity).position = dice.vec3(1);
    }
    places.reserve(entities.size());
    for (const Entity entity : entities) places.push_back(stage.place(entity));
    detach(stage.world, entities[dice.below(12)]);
    const std::size_t victim = dice.below(12);
    stage.world.destroy(entities[victim]);
    entities[victim] = stage.entity_at(places[victim]);
    for (std::size_t i = 0; i < entities.size(); ++i)
      REQUIRE(stage.place(entities[i]) == near(places[i]));
  }
}

}  // namespace
}  // namespace animkiln::test
