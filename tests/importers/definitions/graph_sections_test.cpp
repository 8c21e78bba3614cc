#include <animkiln/blend.h>
#include <animkiln/controller.h>

#include <ostream>

#include "tests/importers/definitions/read_definitions.h"

namespace animkiln::test {
namespace {

using doctest::Contains;

source::Model model_named(const std::string& name) {
  return {.name = name, .clips = {{"idle"}, {"walk"}, {"run"}}};
}

/// The entry begins on line 2.
ReadDefinitions with_entry(const std::string& section, const std::string& entry) {
  return ReadDefinitions(
      R"({"flipbooks": {"coin": {}}, ")" + section + "\": {\"it\":\n" + entry + "}}",
      {model_named("hero")});
}

/// The transition is on line 3.
ReadDefinitions with_transition(const std::string& transition) {
  return with_entry(
      "controllers",
      R"({"parameters": {"speed": 1.5, "armed": true, "jump": "Trigger"},)"
      R"("states": {"a": {"play": "idle"}, "b": {"play": "run", "speed": 2, "loop": true}},)"
      "\"transitions\": [\n" +
          transition + "]}");
}

TEST_CASE("blends section: a tree keeps its order, places, offsets and parameters") {
  const ReadDefinitions read = with_entry("blends", R"({"parameter": "crouch", "children": [
      {"at": 1, "tree": {"clip": "idle", "sync": false}},
      {"at": 0, "tree": {"space2d": {"x": "vx", "y": "vy", "clips": [
        {"clip": "walk", "at": [0, 1], "offset": 0.5}, {"clip": "run", "at": [0, 2]}]}}}]})");
  const Blend blend = read.get<Blend>("it");
  REQUIRE(blend.node_count() == 5);
  CHECK(blend.model() == "hero");
  CHECK(blend.parameter(*blend.node(0).x) == "crouch");
  CHECK_FALSE(blend.node(0).y);
  CHECK(blend.node(1).at.x == 1);
  CHECK_FALSE(blend.node(1).sync);
  CHECK(blend.parameter(*blend.node(2).y) == "vy");
  CHECK(blend.node(3).offset == 0.5F);
  CHECK(blend.node(4).clip == "run");
  CHECK(blend.node(4).at == Vec2{0, 2});
}

TEST_CASE("blends section: each mistake is reported once, at its place") {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"clip": "wakl"})", "2:10 unknown-name"},
      {R"({"clip": "coin"})", "2:10 unknown-name"},
      {R"({"clip": "run", "offset": 2})", "2:27 out-of-range"},
      {R"({"children": [{"at": 0, "tree": {"clip": "run"}}]})", "2:1 missing-key"},
      {R"({"parameter": "p", "children": [{"at": 0}]})", "2:33 missing-key"},
      {R"({"parameter": "p", "children": []})", "2:32 out-of-range"},
      {R"({"space1d": {"parameter": "p", "clips": [{"clip": "run"}, {"clip": "run", "at": 0}]}})",
       "2:42 missing-key"},
      {R"({"space1d": {"parameter": "p", "clips": [{"clip": "run", "at": 0},)"
       "\n"
       R"({"at": -0.0, "clip": "walk"}]}})",
       "3:8 same-point"},
      {R"({"space2d": {"x": "x", "y": "y", "clips": [{"clip": "run", "at": [1, 2]},)"
       "\n"
       R"({"at": [1, 2], "clip": "walk"}]}})",
       "3:8 same-point"},
  };
  for (const auto& [entry, places] : cases) CHECK(with_entry("blends", entry).places() == places);
  CHECK(with_entry("blends", R"({"clip": "wakl"})").messages() == Contains("\"walk\""));
  CHECK_FALSE(with_entry("blends", "{}").bundle);
  CHECK_FALSE(with_entry("blends", R"({"clip": "run", "parameter": "p", "children": []})").bundle);
}

TEST_CASE("blends section: one may be as large as the runtime takes, and no larger") {
  const auto with_clips = [](std::size_t count) {
    std::string entry = R"({"space1d": {"parameter": "p", "clips": [)";
    for (std::size_t i = 0; i < count; ++i)
      entry += R"({"clip": "run", "at": )" + std::to_string(i) + "},";
    return with_entry("blends", entry + "]}}");
  };
  CHECK(with_clips(max_blend_nodes - 1).get<Blend>("it").node_count() == max_blend_nodes);
  CHECK(with_clips(max_blend_nodes).messages() == Contains("error[limit]"));
}

TEST_CASE("controllers section: parameters, states and transitions") {
  const ControllerDesc read =
      with_transition(R"({"from": ["a", "*"], "to": "b", "exit_time": 0.5, "fade": 0.25, "when": [
          {"parameter": "speed", "above": 1, "below": 2}, {"parameter": "armed", "is": false},
          {"parameter": "jump"}]})")
          .get<Controller>("it")
          .describe();
  const std::vector<Condition> when = {{"speed", Comparison::above, 1},
                                       {"speed", Comparison::below, 2},
                                       {"armed", Comparison::is, 0},
                                       {"jump", Comparison::triggered}};
  const ControllerDesc meant{
      .parameters = {{"speed", ParameterType::number, 1.5F},
                     {"armed", ParameterType::boolean, 1},
                     {"jump", ParameterType::trigger}},
      .states = {{"a", "idle"}, {"b", "run", 2, LoopMode::loop}},
      .start = "a",
      .transitions = {{"a", "b", when, 0.5, 0.25}, {"*", "b", when, 0.5, 0.25}},
      .model = "hero"};
  CHECK(encode(read).bytes == encode(meant).bytes);
}

TEST_CASE("controllers section: each mistake is reported once, at its place") {
  const std::pair<const char*, const char*> transitions[] = {
      {R"({"from": "c", "to": "a"})", "3:10 unknown-name"},
      {R"({"to": "*", "from": "a"})", "3:8 unknown-name"},
      {R"({"to": "a"})", "3:1 missing-key"},
      {R"({"fade": -1, "from": "a", "to": "b"})", "3:10 out-of-range"},
      {R"({"when": [{"parameter": "sped", "is": 1}], "from": "a", "to": "b"})",
       "3:25 unknown-name"},
      {R"({"when": [{"parameter": "armed"}], "from": "a", "to": "b"})", "3:25 bad-condition"},
      {R"({"when": [{"parameter": "jump", "is": 1}], "from": "a", "to": "b"})",
       "3:25 bad-condition"},
  };
  for (const auto& [text, places] : transitions) CHECK(with_transition(text).places() == places);
  const std::pair<const char*, const char*> entries[] = {
      {R"({"states": {}})", "2:12 out-of-range"},
      {R"({"states": {"a": {"play": "jog"}}})", "2:27 unknown-name"},
      {R"({"states": {"a": {"play": "coin"}}})", "2:27 wrong-kind"},
      {R"({"states": {"a": {"play": "it"}}})", "2:27 wrong-kind"},
      {R"({"states": {"*": {"play": "run"}}})", "2:13 name-clash"},
      {R"({"start": "b", "states": {"a": {"play": "run"}}})", "2:11 unknown-name"},
      {R"({"parameters": {"p": []}, "states": {"a": {"play": "run"}}})", "2:22 wrong-type"},
  };
  for (const auto& [text, places] : entries)
    CHECK(with_entry("controllers", text).places() == places);
}

TEST_CASE("controllers section: with several models, it and its blends must name the same one") {
  const auto read = [](const std::string& model) {
    return ReadDefinitions(
        R"({"controllers": {"it": {)" + model + R"("states": {"a": {"play": "move"}}}},
                               "blends": {"move": {"model": "hero", "clip": "run"}}})",
        {model_named("hero"), model_named("horse")});
  };
  CHECK(read(R"("model": "hero",)").bundle);
  CHECK(read(R"("model": "horse",)").messages() == Contains("error[wrong-model]"));
  CHECK(read("").messages() == Contains("needs \"model\""));
}

}  // namespace
}  // namespace animkiln::test
