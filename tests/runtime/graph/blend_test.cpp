#include "tests/runtime/graph/actor.h"

namespace animkiln::test {
namespace {

using doctest::Approx;

BlendDesc compass() {
  return {{.x = "x",
           .y = "y",
           .children = {
               {"idle"}, {"walk", {-1, 0}}, {"run", {1, 0}}, {"far", {0, 1}}, {"kick", {0, -1}}}}};
}

std::string refusal_of(const BlendDesc& blend) {
  BundleBuilder builder;
  builder.add("it", encode(blend));
  return builder.finish().error().message;
}

/// Walk and run with their steps at these phases.
TestRig rig_with_steps(const std::vector<double>& walk, const std::vector<double>& run) {
  TestRig rig = actor_rig();
  rig.clips[1].events.clear();
  rig.clips[2].events.clear();
  for (const double phase : walk) rig.clips[1].events.push_back({phase, "step"});
  for (const double phase : run) rig.clips[2].events.push_back({phase / 2, "step"});
  return rig;
}

TEST_CASE("blends: clips share one phase, whose cycle is the weighted mean") {
  for (const int updates : cuts) {
    Actor actor(line_of({{"run", {2}}, {"idle"}, {"walk", {1}}}));
    actor.animator.set("speed", 1.5F);
    actor.run(0.75 * 2.4, updates);
    CHECK(actor.animator.phase() == Approx(0.4));
    CHECK(actor.animator.weight("idle") == 0);
    CHECK(actor.moved() == near(Vec3{0.2F, 0.2F, 0}));
    CHECK(actor.count("step") == 5);
    CHECK(actor.events[0].clip == "run");
    CHECK(actor.events[0].weight == 0.5F);
  }
}

TEST_CASE("blends: outside the range the nearest plays alone, and an unset parameter is 0") {
  Actor actor(line_of({{"walk", {1}}, {"run", {2}}}));
  CHECK(actor.animator.weight("walk") == 1);
  actor.animator.set("speed", 3e38F);
  CHECK(actor.animator.weight("run") == 1);
}

TEST_CASE("blends: gradient bands") {
  Actor actor(compass());
  actor.animator.set("x", 0.25F);
  CHECK(actor.animator.weight("idle") == near(0.75F));
  CHECK(actor.animator.weight("run") == near(0.25F));
  actor.animator.set("x", 0.5F);
  actor.animator.set("y", 0.5F);
  for (const char* clip : {"idle", "run", "far"})
    CHECK(actor.animator.weight(clip) == near(1 / 3.0F));
}

TEST_CASE("blends: a clip named twice in a tree gets the sum, and leads with it") {
  const BlendTree low{.x = "speed", .children = {{"run"}, {"walk", {1}}}};
  Actor actor(BlendDesc{{.x = "crouch", .children = {low, {"walk", {1}}}}});
  actor.animator.set("speed", 0.4F);
  actor.animator.set("crouch", 0.3F);
  CHECK(actor.animator.weight("walk") == near(0.58F));
  actor.run(0.3);
  REQUIRE(actor.events.size() == 1);
  CHECK(actor.events[0].clip == "walk");
}

TEST_CASE("blends: poses and unsynced clips leave the cycle alone") {
  for (const int updates : cuts) {
    Actor posed(line_of({{"pose"}, {"run", {1}}}));
    posed.animator.set("speed", 0.5F);
    posed.run(0.2, updates);
    CHECK(posed.animator.phase() == Approx(0.4));

    Actor unsynced(line_of({{.clip = "walk", .sync = false}, {"run", {1}}}));
    unsynced.animator.set("speed", 0.5F);
    unsynced.run(1.3, updates);
    CHECK(unsynced.moved() == near(Vec3{0.15F, 0.3F, 0}));
    CHECK(unsynced.count("step") == 3);
  }
}

TEST_CASE("blends: the phase can be set, runs backwards, and a clip may run ahead of it") {
  Actor actor(line_of({{.clip = "walk", .offset = 0.5F}}));
  actor.animator.set_phase(2.75);
  actor.run(0.1);
  CHECK(actor.moved().x == near(0.35F));
  CHECK(actor.events.empty());
  actor.animator.set_speed(-1);
  actor.run(1.25, 5);
  CHECK(actor.animator.phase() == Approx(0.6));
  CHECK(actor.count("step") == 3);
}

TEST_CASE("blends: a change of leader between two clips' steps fires the step once") {
  for (const float first : {1.0F, 2.0F}) {
    Actor actor;
    actor.play("move");
    actor.animator.set("speed", first);
    actor.run(0.25 / first);  // Past walk's step at 0.2, and short of run's at 0.3.
    actor.animator.set("speed", 3 - first);
    actor.run(0.25 / (3 - first), 4);
    CHECK(actor.count("step") == 1);
  }
}

TEST_CASE("blends: a clip without steps owes none") {
  Actor actor;
  actor.play("move");
  actor.run(0.25);
  actor.animator.set("speed", 1);
  actor.run(0.25);
  CHECK(actor.count("step") == 0);
}

TEST_CASE("blends: no footstep is doubled or lost while parameters sweep") {
  struct Gaits {
    std::vector<double> walk;
    std::vector<double> run;
    float run_offset;
  };
  // Halfway between the steps of any of them lies the phase 0.75 or 0.5.
  const std::pair<Gaits, double> cases[] = {{{{0.2, 0.7}, {0.3, 0.8}, 0}, 0.5},
                                            {{{0.48, 0.98}, {0.03, 0.53}, 0}, 0.75},
                                            {{{0, 0.5}, {0.45, 1}, 0}, 0.75},
                                            {{{0.2, 0.7}, {0.05, 0.55}, 0.25F}, 0.5}};
  for (const auto& [gaits, quiet_phase] : cases) {
    const BlendDesc blend = line_of({{"walk", {1}}, {"run", {2}, gaits.run_offset}});
    const TestRig rig = rig_with_steps(gaits.walk, gaits.run);
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
      INFO("walk's first step at ", gaits.walk[0], ", seed ", seed);
      Draws dice{seed};
      Actor actor(blend, rig);
      actor.animator.set_pose_interval(0);
      actor.animator.set_speed(seed % 2 == 0 ? 1 : -1);
      actor.animator.set_phase(quiet_phase);
      // Each half cycle holds exactly one step, whoever leads.
      for (int half = 1; half <= 60; ++half) {
        for (double left = 0.5; left > 0;) {
          const float speed = dice.real(1, 2);
          const double cycles = std::min(left, dice.between(0, 0.08));
          actor.animator.set("speed", speed);
          actor.run(cycles * (1.5 - speed / 2));
          left -= cycles;
        }
        REQUIRE(actor.count("step") == half);
      }
    }
  }
}

TEST_CASE("blends: with unequal counts of steps, only near ones stand for each other") {
  Actor actor(line_of({{"walk", {1}}, {"run", {2}}}),
              rig_with_steps({0.2, 0.7}, {0.25, 0.5, 0.75}));
  actor.run(0.22);
  actor.animator.set("speed", 2);
  actor.run(0.38 / 2);
  REQUIRE(actor.events.size() == 2);
  CHECK(actor.events[1].time == 0.25);
}

BlendTree random_tree(Draws& dice, int depth) {
  const Vec2 at{dice.real(-2, 2), dice.real(-2, 2)};
  if (depth == 0) return {"idle", at};
  BlendTree space{
      .at = at, .x = dice.below(2) == 0 ? "a" : "b", .y = dice.below(2) == 0 ? "" : "c"};
  for (std::size_t left = 1 + dice.below(7); left > 0; --left) {
    space.children.push_back(random_tree(dice, static_cast<int>(dice.below(depth))));
  }
  return space;
}

TEST_CASE("blends: the weights of any tree sum to 1, anywhere") {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    Draws dice{seed};
    BundleBuilder builder;
    builder.add("it", encode(BlendDesc{random_tree(dice, 3)}));
    const Bundle bundle = must(builder.finish());
    const Blend blend = must(bundle.find<Blend>("it"));
    std::vector<float> weights(blend.node_count());
    for (const double reach : {1.0, 3.0, 1e3, 1e20, 3e38}) {
      const float values[] = {dice.real(-reach, reach), dice.real(-reach, reach),
                              dice.real(-reach, reach)};
      REQUIRE(blend.weights(values, weights));
      float sum = 0;
      for (std::size_t i = 0; i < weights.size(); ++i) {
        REQUIRE(weights[i] >= 0);
        if (!blend.node(i).clip.empty()) sum += weights[i];
      }
      CHECK(sum == near(1.0F, 1e-5F));
    }
    CHECK_FALSE(blend.weights({}, std::span(weights).subspan(1)));
  }
}

TEST_CASE("blends: a description that makes no sense is refused with its cause") {
  using doctest::Contains;
  const auto refused = [](const BlendDesc& blend) {
    return doctest::String(refusal_of(blend).c_str());
  };
  CHECK(refused(line_of({{"walk", {1, 0}}, {"run", {1, 5}}})) == Contains("one point"));
  CHECK(refused(line_of({})) == Contains("a clip or else children"));
  CHECK(refused({{.clip = "idle", .x = "a", .children = {{"run"}}}}) == Contains("a clip or else"));
  CHECK(refused({{.children = {{"run"}}}}) == Contains("without a parameter"));
  CHECK(refused(line_of({{"run", {NAN}}})) == Contains("not finite"));
  CHECK(refused(line_of(std::vector<BlendTree>(70'000, {"run"}))) == Contains("more than 1024"));
}

TEST_CASE("blends: one whose clip the model lacks is refused, with the nearest name") {
  Actor actor(actor_bundle(actor_rig(), [](BundleBuilder& builder) {
    builder.add("it", encode(line_of({{"wakl"}})));
    builder.add("self", encode(line_of({{"self"}})));
  }));
  CHECK(actor.animator.play(actor.asset("it")).error().message.find("\"walk\"") !=
        std::string::npos);
  CHECK_FALSE(actor.animator.play(actor.asset("self")));
  CHECK_FALSE(actor.animator.playing());
}

TEST_CASE("root motion: it composes across wraps, in the entity's own space") {
  for (const int updates : cuts) {
    Actor actor;
    actor.transform() = {{1, 0, 0}, from_axis_angle({0, 1, 0}, pi / 2), {2, 2, 2}};
    actor.play("stride");
    actor.run(2.5, updates);
    CHECK(actor.transform().position == near(Vec3{11, 0, 0}));
    CHECK(actor.animator.root_motion().translation == near(Vec3{0, 0, 5.0F / updates}));
  }
}

TEST_CASE("root motion: a turning clip runs its circle, forward, backward, and there and back") {
  const std::pair<PlayOptions, float> cases[] = {{{}, 6.5F},
                                                 {{.speed = -1}, -6.5F},
                                                 {{.loop = LoopMode::once}, 1},
                                                 {{.loop = LoopMode::ping_pong}, 0.5F}};
  for (const auto& [options, quarters] : cases) {
    for (const int updates : cuts) {
      Actor actor;
      actor.play("veer", options);
      actor.run(6.5, updates);
      const float yaw = quarters * pi / 2;
      CHECK(actor.transform().position == near(Vec3{1 - std::cos(yaw), 0, std::sin(yaw)}, 1e-3F));
      CHECK(actor.transform().rotation == near(from_axis_angle({0, 1, 0}, yaw), 1e-3F));
    }
  }
}

TEST_CASE("root motion: a mirrored character runs the mirrored circle") {
  Actor actor;
  actor.transform().scale.x = -1;
  actor.play("veer");
  actor.run(2, 7);
  CHECK(actor.transform().position == near(Vec3{-2, 0, 0}, 1e-3F));
}

TEST_CASE("root motion: it mixes by weight, and a fade's weights are averaged over an update") {
  for (const int updates : cuts) {
    Actor actor(line_of({{"idle"}, {"stride", {1}}}));
    actor.animator.set("speed", 0.25F);
    actor.run(2, updates);
    CHECK(actor.transform().position.z == near(1.0F));
    // From 0.5 m/s to 2 m/s over a second, and then a second more.
    actor.play("stride", {.fade = 1});
    actor.run(2, updates);
    CHECK(actor.transform().position.z == near(1 + 1.25F + 2));
  }
}

TEST_CASE("root motion: a layer replaces it only as far as it overrides the trunk") {
  const auto travel = [](const char* clip, LayerOptions how, PlayOptions options = {}) {
    Actor actor;
    actor.play("stride");
    must(actor.animator.play_layer(0, actor.asset(clip), how, options));
    actor.run(1, 3);
    return actor.transform().position.z;
  };
  CHECK(travel("kick", {"upper"}) == near(2.0F));
  CHECK(travel("lean", {}) == near(2.0F));
  CHECK(travel("kick", {.weight = 0.25F}) == near(1.5F));
  CHECK(travel("kick", {}, {.fade = 1}) == near(1.0F));
}

TEST_CASE("root motion: it can be left to the game, and needs no pose") {
  Actor actor;
  actor.play("veer");
  actor.animator.set_root_motion_mode(RootMotionMode::report);
  actor.animator.set_pose_interval(0);
  actor.run(1);
  CHECK(actor.transform() == Transform{});
  CHECK(actor.animator.root_motion().translation == near(Vec3{1, 0, 1}));
  CHECK(actor.animator.root_motion().yaw == near(pi / 2));
  actor.animator.seek(0.5);
  actor.run(0);
  CHECK(actor.animator.root_motion().yaw == 0);
}

}  // namespace
}  // namespace animkiln::test
