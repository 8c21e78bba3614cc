#include <animkiln/follower.h>
#include <animkiln/particles.h>
#include <animkiln/play.h>
#include <animkiln/sequence.h>

#include <cmath>

#include "tests/runtime/graph/actor.h"
#include "tests/runtime/stage.h"

// "stride" travels 2 m a second along +Z, and "line" is 3 m along +Z from the origin.
namespace animkiln::test {
namespace {

Step play_for(const char* clip, double seconds) {
  Step step = step::play(clip);
  step.duration = seconds;
  return step;
}

Step tween(TweenType type, Vec3 value, const TweenOptions& options) {
  return step::tween({type, value, options});
}

Bundle sequence_bundle(const std::vector<Step>& steps) {
  return actor_bundle(actor_rig(), [&](BundleBuilder& builder) {
    builder.add("line", encode(line_spline()));
    builder.add("dust", encode(ParticleDesc{.rate = 2, .lifetime = 100, .speed = 0}));
    builder.add("main", encode(SequenceDesc{steps}));
  });
}

void check_position(const std::vector<Step>& steps, double seconds, Vec3 expected,
                    float within = 1e-4F) {
  const Bundle bundle = sequence_bundle(steps);
  for (const int updates : cuts) {
    CAPTURE(updates);
    Actor actor(bundle);
    must(play(actor.world, actor.entity, bundle, "main"));
    actor.run(seconds, updates);
    CHECK(actor.transform().position == near(expected, within));
  }
}

TEST_CASE("pacing: a tween or a follower starts from where root motion ended") {
  const Step walk = play_for("stride", 0.495);
  const Step stand = step::play("idle");
  check_position({walk, stand, tween(TweenType::move_to, {5, 0, 0}, {.duration = 0})}, 1,
                 {5, 0, 0});
  check_position({walk, stand, tween(TweenType::move_to, {4, 0, 0}, {})}, 0.995, {2, 0, 0.495F});
  check_position({walk, stand, tween(TweenType::move_by, {4, 0, 0}, {})}, 2, {4, 0, 0.99F});
  check_position({walk, stand, step::follow("line")}, 2, {0, 0, 3});
}

TEST_CASE("pacing: root motion goes the way that the entity faced at the time") {
  const Step about_turn = tween(TweenType::rotate_by, {0, pi, 0}, {.duration = 0.21});
  check_position({play_for("stride", 0.75), step::play("idle"), about_turn}, 2, {0, 0, 1.5F});
  check_position({step::follow("line", {.duration = 0.33}), play_for("stride", 0.75),
                  step::play("idle"), about_turn, play_for("stride", 0.25), step::play("idle")},
                 3, {0, 0, 4});
}

TEST_CASE("pacing: one update may cross any number of plays") {
  std::vector<Step> laps;
  for (int side = 0; side < 41; ++side) {
    laps.insert(laps.end(), {play_for("stride", 0.5), step::play("idle"),
                             tween(TweenType::rotate_by, {0, pi / 2, 0}, {.duration = 0.1})});
  }
  check_position(laps, 30, {0, 0, 1});
}

TEST_CASE("pacing: under a looping walk, a tween or a follower leads only while it runs") {
  const Step walk = step::play("stride");
  const TweenOptions later{.duration = 1, .delay = 0.23};
  check_position({walk, tween(TweenType::move_to, {4, 0, 0}, later)}, 0.73, {2, 0, 0.23F});
  check_position({walk, tween(TweenType::move_to, {4, 0, 0}, later)}, 2, {4, 0, 1.54F});
  check_position({walk, tween(TweenType::move_by, {4, 0, 0}, later)}, 2, {4, 0, 4});
  check_position({walk, step::follow("line", {.duration = 1, .delay = 0.23})}, 2, {0, 0, 4.54F});
  const TweenOptions looping{.duration = 1, .delay = 0.23, .loop = LoopMode::loop};
  check_position({walk, tween(TweenType::move_to, {4, 0, 0}, looping)}, 2.73, {2, 0, 0.23F});
}

TEST_CASE("pacing: a walk under a steady turn is an arc") {
  // A quarter turn in a second at 2 m/s has a radius of 4 / pi. Then it goes straight on.
  check_position({step::play("stride"), tween(TweenType::rotate_by, {0, pi / 2, 0}, {})}, 1.5,
                 {4 / pi + 1, 0, 4 / pi}, 2e-4F);
}

TEST_CASE("pacing: the same holds without a sequence, and the whole change is reported") {
  for (const int updates : cuts) {
    Actor actor;
    actor.play("stride");
    must(move_to(actor.world, actor.entity, {4, 0, 0}, {.duration = 0.33, .delay = 0.1}));
    actor.run(1, updates);
    CHECK(actor.transform().position == near(Vec3{4, 0, 1.14F}));
    CHECK(actor.animator.root_motion().translation == near(Vec3{0, 0, 2.0F / updates}));
    CHECK(actor.count("move_to") == 1);
  }
}

TEST_CASE("pacing: bursts and events keep their places and times") {
  const Bundle bundle = sequence_bundle(
      {play_for("stride", 0.33), step::burst("dust"), step::wait(0.6), step::play("walk")});
  for (const int updates : cuts) {
    Actor actor(bundle);
    must(play(actor.world, actor.entity, bundle, "main"));
    actor.run(1.2, updates);
    CHECK(list_particles(actor.world, actor.entity).at(0).position == near(Vec3{0, 0, 0.66F}));
    REQUIRE(actor.events.size() == 1);
    CHECK(actor.event_times[0] == doctest::Approx(1.13));
  }
}

TEST_CASE("precision: a slow walk far from the origin keeps its speed, also over a restore") {
  Actor actor;
  actor.transform().position = {0, 0, 20'000};
  actor.play("stride", {.speed = 0.05F});
  actor.run(5, 721);
  std::vector<std::byte> halfway;
  std::vector<std::byte> first;
  std::vector<std::byte> second;
  actor.world.save(halfway);
  actor.run(5, 721);
  CHECK(actor.transform().position == near(Vec3{0, 0, 20'001}, 2e-3F));
  actor.world.save(first);
  must(actor.world.restore(halfway));
  actor.run(5, 721);
  actor.world.save(second);
  CHECK(first == second);
}

TEST_CASE("precision: a slow turn keeps its rate") {
  Actor actor;
  actor.transform().rotation = from_axis_angle({0, 1, 0}, 1.5F);
  actor.play("veer", {.speed = 1e-3F});
  actor.run(1, 40'000);
  CHECK(actor.transform().rotation == near(from_axis_angle({0, 1, 0}, 1.5F + pi / 2000), 1e-6F));
  CHECK(std::abs(actor.transform().rotation.y - std::sin(0.75F + pi / 4000)) < 1e-6F);
}

TEST_CASE("precision: nothing of a far position is left once the game writes another") {
  for (const bool tweened : {false, true}) {
    Actor actor;
    actor.transform().position = {0, 0, 20'000};
    if (tweened) must(move_by(actor.world, actor.entity, {0, 0, 2}));
    if (!tweened) actor.play("stride");
    actor.run(0.0004);
    actor.transform().position = {};
    actor.run(0.25);
    CHECK(actor.transform().position == near(Vec3{0, 0, 0.5F}, 1e-6F));
  }
}

TEST_CASE("precision: small tweens in a row add up far from the origin") {
  const std::vector<Step> nudges(200, tween(TweenType::move_by, {0, 0, 5e-4F}, {.duration = 0.01}));
  const Bundle bundle = sequence_bundle(nudges);
  for (const int updates : cuts) {
    Actor actor(bundle);
    actor.transform().position = {0, 0, 20'000};
    must(play(actor.world, actor.entity, bundle, "main"));
    actor.run(2.5, updates);
    CHECK(actor.transform().position == near(Vec3{0, 0, 20'000.1F}, 2e-3F));
  }
}

}  // namespace
}  // namespace animkiln::test
