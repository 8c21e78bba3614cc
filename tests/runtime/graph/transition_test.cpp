#include "tests/runtime/graph/fighter.h"
#include "tests/support/allocations.h"

namespace animkiln::test {
namespace {

float cubic(float offset, float velocity, float elapsed, float seconds) {
  const float u = elapsed / seconds;
  return offset * (2 * u * u * u - 3 * u * u + 1) +
         velocity * seconds * (u * u * u - 2 * u * u + u);
}

TEST_CASE("inertial: position, rotation, morphs and curves follow the cubic, and end on time") {
  for (const int updates : cuts) {
    for (const float elapsed : {0.1F, 0.3F, 0.4F}) {
      const auto leave = [&](const char* clip) {
        auto actor = std::make_unique<Actor>(fighter_bundle());
        actor->play(clip);
        actor->play("idle", {.fade = 0.4, .delay = 0.5, .inertial = true});
        actor->run(0.5 + elapsed, updates);
        return actor;
      };
      const float wanted = cubic(0.5F, 1, elapsed, 0.4F);
      const auto chop = leave("chop");
      CHECK(chop->moved().x == near(wanted, 1e-4F));
      CHECK(chop->animator.curve("glow") == near(2 * wanted, 1e-4F));
      CHECK(chop->count("hit") == 0);
      CHECK(chop->animator.weight("chop") == 0);
      CHECK(leave("spin")->moved() ==
            near(Vec3{std::cos(wanted) - 1, 0, -std::sin(wanted)}, 3e-4F));
      const auto talk = leave("talk");
      CHECK(morph_weights(talk->world, talk->entity)[0] == near(wanted, 1e-4F));
    }
  }
}

TEST_CASE("inertial: a large turn takes the short way") {
  TestRig rig = fighter_rig();
  rig.clips.push_back({.name = "back", .motion = [](float, RigPose& pose) {
                         pose.joints[stick::hip].rotation = from_axis_angle({0, 1, 0}, -1.7F);
                       }});
  Actor actor(fighter_bundle(rig));
  actor.play("back");
  actor.play("twist", {.fade = 1, .inertial = true});
  actor.run(0.25);
  const float angle = pi / 2 + cubic(2 * pi - 1.7F - pi / 2, 0, 0.25F, 1);
  CHECK(actor.moved() == near(Vec3{std::cos(angle) - 1, 0, -std::sin(angle)}, 1e-4F));
}

TEST_CASE("inertial: an interruption starts from the pose and the velocity as they stand") {
  Actor actor;
  actor.play("far");
  actor.play("idle", {.fade = 1, .inertial = true});
  actor.run(0.5, 5);
  actor.play("pose", {.fade = 0.5, .inertial = true});
  actor.run(0.2, 2);
  const float velocity = (cubic(10, 0, 0.5F + 1 / 120.0F, 1) - 5) * 120;
  CHECK(actor.moved().x == near(2 + cubic(3, velocity, 0.2F, 0.5F), 1e-3F));
}

TEST_CASE("inertial: a wrap or a step key gives no velocity") {
  TestRig rig = fighter_rig();
  rig.clips.push_back({.name = "jump",
                       .motion =
                           [](float time, RigPose& pose) {
                             pose.joints[stick::hand].position.x += time > 0.5F ? 7.0F : 1.0F;
                           },
                       .steps = {0.501}});
  for (const auto& [clip, time, offset] :
       {std::tuple{"walk", 0.996, 0.996F}, {"jump", 0.496, 1.0F}}) {
    Actor actor(fighter_bundle(rig));
    actor.play(clip, {.loop = LoopMode::loop, .time = time});
    actor.play("idle", {.fade = 1, .inertial = true});
    actor.run(0.3);
    CHECK(actor.moved().x == near(cubic(offset, 0, 0.3F, 1), 1e-4F));
  }
}

TEST_CASE("inertial: one on a layer leaves the joints outside its mask on their own course") {
  Actor actor(fighter_bundle());
  actor.play("kick");
  actor.play("idle", {.fade = 1, .inertial = true});
  actor.run(0.25);
  must(
      actor.animator.play_layer(0, actor.asset("far"), {"upper"}, {.fade = 0.1, .inertial = true}));
  actor.run(0.05);
  CHECK(actor.moved().x == near(5.0F, 1e-4F));
  actor.run(0.2);
  CHECK(actor.moved() == near(Vec3{10, 0, 0}));
  CHECK(actor.moved(stick::foot).z == near(0.5F, 1e-4F));
}

TEST_CASE("inertial: a cut to another state leaves nothing of it") {
  const ControllerDesc rules{.parameters = {{"cut", ParameterType::trigger}},
                             .states = {{"away", "far"}, {"home", "idle"}, {"posing", "pose"}},
                             .transitions = {{.from = "home", .to = "posing", .when = {{"cut"}}}}};
  for (const bool by_trigger : {false, true}) {
    Actor actor(fighter_bundle(fighter_rig(), rules));
    actor.play("fighter");
    must(actor.animator.set_state("home", {.fade = 1, .inertial = true}));
    actor.run(0.1);
    by_trigger ? actor.animator.trigger("cut") : must(actor.animator.set_state("posing"));
    actor.run(0.1);
    CHECK(actor.moved().x == near(2.0F));
  }
}

TEST_CASE("inertial: a controller's transitions allocate nothing") {
  Actor actor(fighter_bundle());
  actor.play("fighter");
  actor.run(0.1);
  const std::size_t allocations = allocation_count();
  for (int frame = 0; frame < 300; ++frame) {
    if (frame % 25 == 0) actor.animator.trigger("attack");
    actor.world.update(1.0 / 60);
  }
  CHECK(allocation_count() == allocations);
}

TEST_CASE("markers: one stride blends with two at full swing, in both directions") {
  for (const float speed : {1.0F, -1.0F}) {
    for (const int updates : cuts) {
      Actor actor(fighter_bundle());
      actor.animator.set("speed", 0.5F);
      actor.play("gait", {.speed = speed});
      actor.run(3.5, updates);
      CHECK(actor.moved().z == near(1.0F, 1e-3F));
      CHECK(actor.count("step") == 7);
    }
  }
}

TEST_CASE("markers: an interval lasts the weighted mean, and a changing lead loses no step") {
  Actor actor(fighter_bundle());
  actor.animator.set("speed", 1.5F);
  actor.play("gait");
  actor.run(0.35, 4);
  CHECK(actor.moved().z == near(1.0F, 1e-3F));
  actor.run(0.65, 4);
  actor.events.clear();
  Draws draws{7};
  for (int update = 0; update < 1025; ++update) {
    actor.animator.set("speed", draws.real(0.3F, 0.7F));
    actor.run(0.01);
  }
  CHECK(actor.count("step") == 21);
}

TEST_CASE("markers: a synchronised start takes the interval and the fraction, or else the phase") {
  for (const auto& [from, to, time] :
       {std::tuple{"two", "limp", 0.1}, {"limp", "gait", 0.53125}, {"limp", "run", 0.125}}) {
    Actor actor(fighter_bundle());
    actor.play(from);
    actor.run(1.25);
    actor.play(to, {.sync = true});
    CHECK(actor.animator.time() == doctest::Approx(time));
  }
}

}  // namespace
}  // namespace animkiln::test
