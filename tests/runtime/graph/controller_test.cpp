#include <algorithm>

#include "tests/runtime/graph/actor.h"

namespace animkiln::test {
namespace {

using doctest::Approx;

ControllerDesc three_states(const std::vector<Transition>& transitions) {
  return {.parameters = {{"speed", ParameterType::number, 2},
                         {"armed", ParameterType::boolean, 1},
                         {"hit", ParameterType::trigger}},
          .states = {{"a", "idle"}, {"b", "walk"}, {"c", "run"}},
          .transitions = transitions};
}

Bundle weapon_bundle(const TestRig& rig) {
  BundleBuilder builder;
  rig.add_to(builder);
  builder.add("sword", encode(ControllerDesc{.parameters = {{"jump", ParameterType::trigger}},
                                             .states = {{"guard", "idle"}, {"leap", "far"}},
                                             .transitions = {{"guard", "leap", {{"jump"}}}}}));
  return must(builder.finish("sword.akb"));
}

TEST_CASE("controllers: the first transition that holds fires, before time advances") {
  Actor actor(
      three_states({{"a", "b", {{"speed", Comparison::above, 2}}},
                    {"a", "b", {{"speed", Comparison::below, 3}, {"armed", Comparison::is, 0}}},
                    {"a", "c", {{"armed", Comparison::is, 1}}},
                    {"a", "b"},
                    {"c", "b"}}));
  CHECK(actor.animator.state() == "a");
  CHECK(actor.animator.parameter("speed") == 2);
  actor.run(0.1);
  CHECK(actor.animator.state() == "c");
  CHECK(actor.animator.time() == Approx(0.1));
}

TEST_CASE("controllers: a parameter that the game has set keeps its value") {
  Actor actor(three_states({}));
  actor.animator.set("speed", 7);
  actor.play("it");
  CHECK(actor.animator.parameter("speed") == 7);
}

TEST_CASE("controllers: any state is never the destination, but a state may restart itself") {
  Actor actor(three_states({{"*", "b", {{"armed", Comparison::is, 1}}}, {"b", "b", {{"hit"}}}}));
  actor.run(0.5, 5);
  CHECK(actor.animator.time() == Approx(0.5));
  actor.animator.trigger("hit");
  actor.run(0.2, 2);
  CHECK(actor.animator.time() == Approx(0.2));
}

TEST_CASE("controllers: a trigger stays set until a transition spends it") {
  for (const int updates : cuts) {
    Actor actor(jumper());
    actor.animator.trigger("jump");
    actor.run(0.5, updates);
    CHECK(actor.animator.parameter("jump") == 0);
    actor.animator.trigger("jump");
    actor.run(0.4, updates);
    CHECK(actor.animator.parameter("jump") == 1);
    actor.run(0.6, updates);
    CHECK(actor.animator.state() == "air");
    CHECK(actor.animator.time() == Approx(0.5));
    actor.run(0.5, updates);
    CHECK(actor.animator.state() == "ground");
    CHECK(actor.count("far") == 2);
  }
}

TEST_CASE("controllers: an exit time is a time inside the update, and so is its fade") {
  for (const int updates : cuts) {
    ControllerDesc desc = three_states({{"a", "c", {}, 0.9}, {"a", "b", {}, 0.5, 0.4}});
    desc.states[0].speed = 2;
    Actor actor(desc);
    actor.run(0.55, updates);
    CHECK(actor.animator.state() == "b");
    CHECK(actor.animator.weight("walk") == near(0.75F));
    CHECK(actor.moved().x == near(0.3F * 0.75F));
  }
}

TEST_CASE("controllers: one update may cross many states") {
  for (const int updates : cuts) {
    ControllerDesc desc = three_states({{"b", "c", {}, 1}, {"c", "b", {}, 2}});
    desc.start = "b";
    desc.states[2].loop = LoopMode::loop;
    Actor actor(desc);
    actor.run(20.3, updates);
    CHECK(actor.moved() == near(Vec3{0.3F, 0, 0}));
    CHECK(actor.count("walk") == 10);
    CHECK(actor.count("step") == 61);
    CHECK(std::is_sorted(actor.event_times.begin(), actor.event_times.end()));
  }
}

TEST_CASE(
    "controllers: a loop offers its exit time in each cycle, and a single play from then on") {
  Actor actor(three_states({{"a", "b", {{"hit"}}, 0.5}, {"b", "c", {{"hit"}}, 0.5}}));
  actor.run(0.75);
  actor.animator.trigger("hit");
  actor.run(0.7, 7);
  CHECK(actor.animator.state() == "a");
  actor.run(2.05);
  CHECK(actor.count("walk") == 1);
  actor.animator.trigger("hit");
  actor.run(0.1);
  CHECK(actor.animator.state() == "c");
}

TEST_CASE("controllers: the exit time of a blend follows its changing cycle") {
  ControllerDesc desc = jumper();
  desc.transitions = {{"ground", "air", {}, 1}};
  Actor actor(desc);
  actor.run(0.5);
  actor.animator.set("speed", 2);
  actor.run(0.35);
  CHECK(actor.animator.state() == "air");
  CHECK(actor.animator.time() == Approx(0.1));
}

TEST_CASE("controllers: states that take no time do not hang an update, nor does an absurd one") {
  ControllerDesc desc = three_states({{"a", "b", {}, 1}, {"b", "a", {}, 1, 0.1}});
  Actor endless(desc);
  endless.animator.set_speed(1e30F);
  endless.world.update(1e-3);
  desc.states = {{"a", "pose"}, {"b", "pose"}};
  Actor actor(desc);
  actor.run(1, 2);
  CHECK(actor.moved() == near(Vec3{2, 0, 0}));
  CHECK(is_finite(endless.moved()));
}

TEST_CASE(
    "controllers: a weapon from a second bundle brings its own clips, and takes the triggers") {
  TestRig rig = stick_figure();
  rig.clips = {actor_rig().clips[5]};
  rig.clips[0].name = "idle";
  Actor actor(jumper());
  actor.run(0.1);
  must(actor.animator.play(must(weapon_bundle(rig).find<Controller>("sword")), {.fade = 1}));
  actor.run(0.25);
  CHECK(actor.animator.state() == "guard");
  CHECK(actor.moved() == near(Vec3{0, 0, 0.25F}));
  actor.animator.trigger("jump");
  actor.run(0.25);
  CHECK(actor.animator.state() == "leap");
  CHECK(actor.moved() == near(Vec3{5, 0, 0}));
}

TEST_CASE("controllers: a weapon for a different skeleton is a clear error") {
  TestRig rig = actor_rig();
  rig.joints[stick::hand].rest.position.x = 2;
  const Bundle weapon = weapon_bundle(rig);
  Actor actor(jumper());
  for (const Asset& asset :
       {Asset(must(weapon.find<Controller>("sword"))), Asset(must(weapon.clip("idle")))}) {
    const doctest::String message = actor.animator.play(asset).error().message.c_str();
    CHECK(message == doctest::Contains("sword.akb"));
    CHECK(message == doctest::Contains("different skeleton"));
  }
  CHECK(actor.animator.state() == "ground");
}

TEST_CASE("controllers: a view describes what was encoded") {
  ControllerDesc desc = jumper(0.25);
  desc.states[1].loop = LoopMode::once;
  const Actor actor(desc);
  const ControllerDesc read = must(actor.bundle.find<Controller>("it")).describe();
  desc.start = "ground";
  CHECK(encode(read).bytes == encode(desc).bytes);
  CHECK(read.states[1].loop == LoopMode::once);
  CHECK_FALSE(read.transitions[0].exit_time);
}

TEST_CASE("controllers: a description that makes no sense is refused with its cause") {
  const std::pair<const char*, void (*)(ControllerDesc&)> faults[] = {
      {"no states", [](ControllerDesc& c) { c.states.clear(); }},
      {"no state \"sky\"", [](ControllerDesc& c) { c.start = "sky"; }},
      {"no state \"sky\"", [](ControllerDesc& c) { c.transitions[0].from = "sky"; }},
      {"no state \"*\"", [](ControllerDesc& c) { c.transitions[0].to = "*"; }},
      {"no parameter \"jump\"", [](ControllerDesc& c) { c.parameters.pop_back(); }},
      {"repeated state", [](ControllerDesc& c) { c.states.push_back(c.states[0]); }},
      {"repeated parameter", [](ControllerDesc& c) { c.parameters.push_back({"speed"}); }},
      {"does not suit", [](ControllerDesc& c) { c.transitions[0].when[0].parameter = "speed"; }},
      {"0 or more", [](ControllerDesc& c) { c.transitions[0].fade = NAN; }},
      {"bad speed", [](ControllerDesc& c) { c.states[0].speed = INFINITY; }},
  };
  for (const auto& [cause, spoil] : faults) {
    ControllerDesc desc = jumper();
    spoil(desc);
    BundleBuilder builder;
    builder.add("it", encode(desc));
    CHECK(doctest::String(builder.finish().error().message.c_str()) == doctest::Contains(cause));
  }
}

}  // namespace
}  // namespace animkiln::test
