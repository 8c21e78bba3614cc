#include <limits>

#include "tests/runtime/graph/actor.h"

namespace animkiln::test {
namespace {

using doctest::Approx;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

TEST_CASE("animator: a new character stands at rest, and its skin with it") {
  Actor actor;
  CHECK(actor.moved() == near(Vec3{}));
  CHECK_FALSE(actor.animator.playing());
  CHECK(morph_weights(actor.world, actor.entity).size() == 1);
  actor.play("far");
  actor.run(0.1);
  // The rig's skin lists the hand first.
  const std::span<const Matrix> skin = skinning_matrices(actor.world, actor.entity);
  REQUIRE(skin.size() == stick::joint_count);
  CHECK(skin[0].position() == near(Vec3{10, 0, 0}));
  CHECK(skin[1].position() == near(Vec3{}));
  CHECK(skinning_matrices(actor.world, actor.entity, 1).empty());
}

TEST_CASE("animator: the loop modes, forward and backward, however time is cut") {
  struct Case {
    LoopMode loop;
    float speed;
    double seconds;
    float shows;
    int steps;
    int finished;
  };
  const Case cases[] = {
      {LoopMode::once, 1, 0.5, 0.5F, 1, 0},
      {LoopMode::once, 1, 1, 1, 2, 1},
      {LoopMode::once, 1, 3, 1, 2, 1},
      {LoopMode::once, -1, 0.4, 0.6F, 1, 0},
      {LoopMode::once, -2, 3, 0, 2, 1},
      {LoopMode::once, 0, 3, 0, 0, 0},
      {LoopMode::loop, 1, 3.25, 0.25F, 7, 0},
      {LoopMode::loop, 1, 3, 0, 6, 0},
      {LoopMode::loop, -1, 2.4, 0.6F, 5, 0},
      {LoopMode::ping_pong, 1, 1.4, 0.6F, 3, 0},
      {LoopMode::ping_pong, 2, 2.25, 0.5F, 9, 0},
  };
  for (const Case& each : cases) {
    for (const int updates : cuts) {
      INFO("case ", &each - cases, " in ", updates, " updates");
      Actor actor;
      actor.play("walk", {.speed = each.speed, .loop = each.loop});
      actor.run(each.seconds, updates);
      CHECK(actor.moved().x == near(each.shows));
      CHECK(actor.count("step") == each.steps);
      CHECK(actor.count("walk") == each.finished);
      CHECK(actor.animator.playing() == (each.finished == 0));
    }
  }
}

TEST_CASE("animator: an event tells its entity, clip, time, weight, value and age") {
  Actor actor;
  actor.play("walk", {.speed = 2});
  actor.run(1);
  REQUIRE(actor.events.size() == 3);
  const Event& second = actor.events[1];
  CHECK(second.entity == actor.entity);
  CHECK(second.clip == "walk");
  CHECK(second.time == 0.7);
  CHECK(second.weight == 1);
  CHECK(second.value == 5);
  CHECK_FALSE(actor.events[0].value);
  CHECK(actor.event_times[1] == Approx(0.35));
  CHECK(actor.events[2].type == EventType::finished);
  CHECK(actor.event_times[2] == Approx(0.5));
}

TEST_CASE("animator: an event at time 0 fires at the start and at each wrap") {
  TestRig rig = actor_rig();
  rig.clips[0].events = {{0, "beat"}};
  for (const char* name : {"idle", "move"}) {
    for (const int updates : cuts) {
      Actor actor(actor_bundle(rig));
      actor.play(name);
      actor.run(3, updates);
      CHECK(actor.count("beat") == 4);
    }
  }
}

TEST_CASE("animator: an absurd update reports a bounded number of events, the last ones") {
  TestRig rig = actor_rig();
  rig.clips[0].events.assign(500, {0.5, "beat"});
  Actor actor(actor_bundle(rig));
  actor.play("idle");
  actor.world.update(1e7);
  REQUIRE(actor.world.events().size() >= 260'000);
  CHECK(actor.world.events().size() <= 270'000);
  CHECK(actor.world.events().back().age == Approx(0.5));
}

TEST_CASE("animator: a clip of no length is a pose") {
  Actor actor;
  actor.play("pose");
  actor.run(1, 3);
  CHECK(actor.moved() == near(Vec3{2, 0, 0}));
  CHECK(actor.count("pose") == 1);
}

TEST_CASE("animator: a step too small to move the clock neither reopens a clip nor wraps it") {
  Actor actor;
  actor.play("walk");
  for (const double dt : {1.0, 1e-17, 1.0}) actor.run(dt);
  CHECK(actor.count("walk") == 1);

  actor.play("walk", {.loop = LoopMode::loop});
  for (const double dt : {1.0000005, 1e-30}) actor.run(dt);
  CHECK(actor.moved() == near(Vec3{}));
}

TEST_CASE("animator: seeking fires nothing, and a start part of the way in reaches its time") {
  Actor actor;
  actor.play("walk");
  actor.animator.seek(0.7);
  actor.run(0.1);
  CHECK(actor.animator.time() == Approx(0.8));
  CHECK(actor.events.empty());
  actor.play("walk", {.time = 0.7});
  actor.run(0.1);
  CHECK(actor.count("step") == 1);
  actor.run(1);
  actor.animator.set_phase(0.25);
  actor.run(0.25);
  CHECK(actor.moved().x == near(0.5F));
  CHECK(actor.animator.playing());
}

TEST_CASE("animator: its own speed scales all that it plays, and can start a clip from the end") {
  Actor actor;
  actor.play("walk", {.speed = 2});
  actor.animator.set_speed(-0.25F);
  actor.run(0.5);
  CHECK(actor.moved().x == near(0.75F));
}

TEST_CASE("animator: stopping holds the pose, and the next play does not fade") {
  Actor actor;
  actor.play("walk");
  must(actor.animator.play_layer(0, actor.asset("run"), {.weight = 0.5F}));
  actor.run(0.1);
  actor.animator.stop();
  actor.run(2, 4);
  CHECK(actor.moved() == near(Vec3{0.05F, 0.1F, 0}));
  CHECK(actor.events.empty());
  CHECK_FALSE(actor.animator.playing());
  actor.animator.clear_layer(0);
  actor.play("far", {.fade = 1});
  actor.run(0.1);
  CHECK(actor.moved() == near(Vec3{10, 0, 0}));
}

TEST_CASE("animator: ten hours of frames do not drift") {
  for (const char* name : {"idle", "move"}) {
    Actor actor;
    actor.play(name, {.time = 0.5});
    actor.animator.set_pose_interval(0);
    actor.run(36'000, 36'000 * 6);
    CHECK(std::abs(actor.animator.time() - 0.5) < 1e-6);
  }
}

TEST_CASE("fades: linear in unscaled time, while both sides play") {
  for (const int updates : cuts) {
    Actor actor;
    actor.play("walk", {.fade = 5});
    actor.run(0.1);
    CHECK(actor.animator.weight("walk") == 1);
    actor.play("run", {.fade = 2});
    actor.animator.set_speed(0.5F);
    actor.run(0.5, updates);
    CHECK(actor.moved() == near(Vec3{0.35F * 0.75F, 0.5F * 0.25F, 0}));
    // Walk's step comes at 0.2 s into the fade, and run's at 0.3 s.
    REQUIRE(actor.events.size() == 2);
    CHECK(actor.events[0].weight == near(0.9F));
    CHECK(actor.events[1].weight == near(0.15F));
  }
}

TEST_CASE("fades: what has faded out reports nothing more") {
  for (const int updates : cuts) {
    Actor actor;
    actor.play("walk");
    actor.play("idle", {.fade = 0.5});
    actor.run(2, updates);
    CHECK(actor.events.size() == 1);
    CHECK(actor.graph.nodes().size() == 1);
  }
}

TEST_CASE("fades: an interrupted one freezes its mix") {
  Actor actor;
  actor.play("idle");
  actor.play("far", {.fade = 1});
  actor.run(0.5, 3);
  actor.play("kick", {.fade = 1});
  actor.run(0);
  CHECK(actor.moved() == near(Vec3{5, 0, 0}));
  actor.run(0.25, 2);
  CHECK(actor.moved() == near(Vec3{3.75F, 0, 0.25F}));
}

TEST_CASE("fades: past four deep the lightest is dropped") {
  Actor actor;
  actor.play("idle");
  const std::pair<const char*, double> plays[] = {
      {"far", 0.5}, {"kick", 0.01}, {"walk", 0.3}, {"run", 0.3}};
  for (const auto& [name, seconds] : plays) {
    actor.play(name, {.fade = 1});
    actor.run(seconds);
  }
  CHECK(actor.animator.weights().size() == 5);
  actor.play("pose", {.fade = 1});
  CHECK(actor.animator.weights().size() == 5);
  CHECK(actor.animator.weight("kick") == 0);
  CHECK(actor.animator.weight("run") == near(0.3F / (1 - 0.01F * 0.7F * 0.7F)));
}

TEST_CASE("fades: delayed plays take their turns inside one update") {
  for (const int updates : cuts) {
    Actor actor;
    actor.play("walk", {.delay = 0.1});
    actor.play("far", {.fade = 0.4, .delay = 0.4});
    actor.play("kick", {.fade = 1, .delay = 0.6});
    actor.run(0.85, updates);
    CHECK(actor.moved() == near(Vec3{(0.75F + 10) / 2 * 0.75F, 0, 0.25F}));
  }
}

TEST_CASE("fades: any number of delayed plays end with the last") {
  Actor actor;
  for (int i = 1; i <= 1000; ++i) actor.play("far", {.fade = 0.01, .delay = i * 0.001});
  actor.play("walk", {.delay = 1.5});
  actor.run(2);
  CHECK(actor.moved() == near(Vec3{0.5F, 0, 0}));
}

TEST_CASE("layers: one overrides by weight times mask, on its own clock") {
  Actor actor;
  actor.play("walk");
  actor.run(0.5);
  must(actor.animator.play_layer(0, actor.asset("kick"), {"upper", 0.5F}));
  actor.run(0.3);
  CHECK(actor.moved() == near(Vec3{0.4F, 0, 0.5F}));
  CHECK(actor.moved(stick::foot) == near(Vec3{}));
  CHECK(actor.graph.time(actor.animator.layer_node(0)) == Approx(0.3));
  CHECK(actor.animator.weights().size() == 1);
  actor.animator.set_layer_weight(0, 7);
  actor.run(0);
  CHECK(actor.moved() == near(Vec3{0, 0, 1}));
}

TEST_CASE("layers: higher ones lie over lower ones, whichever came first") {
  Actor actor;
  must(actor.animator.play_layer(3, actor.asset("lean")));
  must(actor.animator.play_layer(1, actor.asset("far"), {.weight = 0.5F}));
  actor.play("kick");
  actor.run(0.1);
  CHECK(actor.moved() == near(Vec3{5, 1, 0.5F}));
}

TEST_CASE("layers: one fades in, between overriding and adding, and out") {
  Actor actor;
  actor.play("far");
  must(actor.animator.play_layer(0, actor.asset("kick"), {}, {.fade = 1}));
  actor.run(0.25);
  CHECK(actor.moved() == near(Vec3{7.5F, 0, 0.25F}));
  actor.run(1);
  must(actor.animator.play_layer(0, actor.asset("lean"), {}, {.fade = 1}));
  actor.run(0.25);
  CHECK(actor.moved() == near(Vec3{2.5F, 0.25F, 0.75F}));
  actor.run(1);
  actor.animator.clear_layer(0, 1);
  actor.run(0.25);
  CHECK(actor.moved() == near(Vec3{10, 0.75F, 0}));
  actor.run(1);
  CHECK(actor.moved() == near(Vec3{10, 0, 0}));
}

TEST_CASE("layers: one without weight keeps time and fires no events") {
  Actor actor;
  must(actor.animator.play_layer(0, actor.asset("walk"), {.weight = 0}));
  actor.run(0.5);
  actor.animator.set_layer_weight(0, 0.5F);
  actor.run(0.3);
  REQUIRE(actor.events.size() == 1);
  CHECK(actor.events[0].weight == 0.5F);
  CHECK(actor.moved().x == near(0.4F));
}

TEST_CASE("layers: an additive clip with nothing below it is added to the rest pose") {
  Actor actor;
  actor.play("lean");
  actor.run(0.1);
  CHECK(actor.moved() == near(Vec3{0, 1, 0}));
}

TEST_CASE("sounds: a voice has its time and rate, and a gain that follows the weight") {
  Actor actor;
  actor.play("sing", {.speed = 2});
  actor.run(0.1);
  CHECK(voices(actor.world).empty());
  actor.run(0.1);
  REQUIRE(voices(actor.world).size() == 1);
  const Voice voice = voices(actor.world)[0];
  CHECK(voice.entity == actor.entity);
  CHECK(voice.sound == "la");
  CHECK(voice.time == Approx(0.15));
  CHECK(voice.rate == 2);
  CHECK(voice.gain == 0.5F);

  actor.play("sing", {.fade = 1, .time = 0.5});
  actor.run(0.25);
  REQUIRE(voices(actor.world).size() == 2);
  CHECK(voices(actor.world)[0].id == voice.id);
  CHECK(voices(actor.world)[1].id != voice.id);
  CHECK(voices(actor.world)[0].gain == near(0.375F));
  actor.run(1);
  CHECK(voices(actor.world).empty());
}

TEST_CASE("sounds: in a loop a voice lasts until it starts over, at the pace of its blend") {
  Actor actor(line_of({{"sing"}, {"run", {1}}}));
  actor.animator.set("speed", 0.5F);
  actor.run(0.75 * 1.1);
  REQUIRE(voices(actor.world).size() == 1);
  CHECK(voices(actor.world)[0].time == Approx(0.85));
  CHECK(voices(actor.world)[0].rate == near(1 / 0.75F));
  CHECK(voices(actor.world)[0].gain == near(0.25F));
  actor.animator.set("speed", 1);
  actor.run(0.01);
  CHECK(voices(actor.world).empty());
}

TEST_CASE("pose interval: a character is posed in its turn or never, and its clock goes on") {
  Actor actor;
  actor.play("walk");
  actor.run(0.01);
  actor.animator.set_pose_interval(4);
  int poses = 0;
  for (int i = 0; i < 12; ++i) {
    const Vec3 before = actor.moved();
    actor.run(0.01);
    if (actor.moved() == before) continue;
    ++poses;
    CHECK(actor.moved().x == near(static_cast<float>(actor.animator.time())));
  }
  CHECK(poses == 3);

  const Vec3 last = actor.moved();
  actor.animator.set_pose_interval(0);
  actor.run(0.67, 5);
  CHECK(actor.moved() == last);
  CHECK(actor.count("step") == 2);
  actor.animator.set_pose_interval(1000);
  actor.run(0.1);
  CHECK(actor.moved().x == near(0.9F));
}

TEST_CASE("animator: bad numbers, layers and masks are refused, and change nothing") {
  Actor actor;
  actor.play("move");
  actor.animator.set("speed", 1);
  const Asset far = actor.asset("far");
  CHECK_FALSE(actor.animator.play(far, {.fade = not_a_number}));
  CHECK_FALSE(actor.animator.play(far, {.speed = not_a_number}));
  CHECK_FALSE(actor.animator.play(far, {.time = not_a_number}));
  CHECK_FALSE(actor.animator.play(far, {.delay = std::numeric_limits<double>::infinity()}));
  CHECK_FALSE(actor.animator.play(actor.asset("rig")));
  CHECK_FALSE(actor.animator.play_layer(max_layers, far));
  CHECK_FALSE(actor.animator.play_layer(0, far, {.weight = not_a_number}));
  CHECK(actor.animator.play_layer(0, far, {"lower"}).error().message.find("\"upper\"") !=
        std::string::npos);
  actor.animator.set("speed", not_a_number);
  actor.animator.set_speed(not_a_number);
  actor.animator.seek(not_a_number);
  actor.animator.set_phase(not_a_number);
  actor.run(0.5);
  CHECK(actor.moved() == near(Vec3{0.5F, 0, 0}));
}

TEST_CASE("animator: absurd speeds and times leave the pose and the transform finite") {
  Actor actor(line_of({{"stride"}, {"veer", {1}}}));
  actor.animator.set("speed", 0.5F);
  actor.animator.set_speed(3e38F);
  actor.play("veer", {.fade = 1e300, .speed = -3e38F});
  actor.run(1e300);
  actor.animator.seek(1e300);
  actor.run(1);
  CHECK(is_finite(actor.moved()));
  CHECK(is_finite(actor.transform()));
}

TEST_CASE("animator: that of a destroyed entity does nothing, even once its index is used again") {
  Actor actor;
  actor.world.destroy(actor.entity);
  const Entity heir = spawn_model(actor.world, must(actor.bundle.model("rig")));
  for (Animator stale : {actor.animator, actor.world.get<Animator>(actor.entity)}) {
    CHECK_FALSE(stale.play(actor.asset("far")));
    CHECK_FALSE(stale.play_layer(0, actor.asset("far")));
    CHECK_FALSE(stale.graph().add_mixer());
    stale.stop();
    stale.seek(1);
    stale.trigger("jump");
    stale.clear_layer(0);
    stale.set_layer_weight(0, 1);
    stale.set_pose_interval(2);
    CHECK(stale.weights().empty());
    CHECK(stale.state().empty());
    CHECK(stale.root_motion().yaw == 0);
  }
  CHECK(joint_matrices(actor.world, actor.entity).empty());
  CHECK_FALSE(actor.world.get<Animator>(heir).playing());
}

}  // namespace
}  // namespace animkiln::test
