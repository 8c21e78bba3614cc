#include <animkiln/scene.h>
#include <animkiln/sequence.h>

#include "tests/importers/definitions/read_definitions.h"

namespace animkiln::test {
namespace {

const std::vector<source::Model>& models() {
  static const std::vector<source::Model> all = {
      {.name = "hero",
       .joints = {{"root"}, {"hip", 0}, {"knee", 1}, {"foot", 2}, {"head", 0}},
       .masks = {{"upper"}},
       .clips = {{.name = "walk", .duration = 1}}},
      {.name = "bird", .joints = {{"body"}}, .clips = {{.name = "flap", .duration = 1}}}};
  return all;
}

/// The entities go on line 2, the cues on line 3 and the steps of "chain" on line 4.
ReadDefinitions read(const std::string& entities, const std::string& cues = "",
                     const std::string& steps = "") {
  return ReadDefinitions(R"({"scenes": {"main": {"entities": [)"
                         "\n" +
                             entities + "], \"cues\": [\n" + cues +
                             R"(]}}, "sequences": {"chain": {"steps": [)"
                             "\n" +
                             steps + R"(]},
      "outer": {"steps": [{"play": "chain"}]}},
      "splines": {"arc": {"points": [[0, 0, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1]]}},
      "particles": {"sparks": {"rate": 1}}, "trails": {"slash": {}},
      "clips": {"dim": {"tracks": [{"target": "light.turn", "type": "quat", "keys": []}]}},
      "blends": {"move": {"model": "hero",
                          "space1d": {"parameter": "speed", "clips": [{"clip": "walk", "at": 0}]}}}})",
                         models());
}

/// `marked` is the line with a `^` just before the place at fault.
void check_refusal(int line, std::string marked, std::string_view code, std::string_view words,
                   const std::string& entities = R"({"name": "e", "model": "hero"})") {
  INFO(doctest::String(marked.c_str()));
  const std::size_t mark = marked.find('^');
  marked.erase(mark, 1);
  const ReadDefinitions result =
      read(line == 2 ? marked : entities, line == 3 ? marked : "", line == 4 ? marked : "");
  INFO(result.messages());
  REQUIRE(result.diagnostics.size() == 1);
  const Diagnostic& diagnostic = result.diagnostics[0];
  CHECK(diagnostic.place.line == line);
  CHECK(diagnostic.place.column == mark + 1);
  CHECK((diagnostic.code == code));
  CHECK(diagnostic.message.find(words) != std::string::npos);
  CHECK_FALSE(result.bundle);
}

}  // namespace

TEST_CASE("splines: every key is read, and the number of points is checked") {
  const ReadDefinitions result(R"({"splines": {"s": {
    "points": [[0, 0, 0], [0, 0, 1], [0, 0, 2], [0, 0, 3]], "constant_speed": true, "taper": false,
    "orbit": {"radius": 1, "turns": 2}, "oscillate_h": {"amplitude": 3, "cycles": 4},
    "oscillate_v": {"amplitude": 5}, "random": {"reflect": true, "jitter": 6}}}})");
  const Spline spline = result.get<Spline>("s");
  CHECK(spline.path().constant_speed());
  CHECK_FALSE(spline.offsets().taper);
  CHECK(spline.offsets().orbit.turns == 2);
  CHECK(spline.offsets().horizontal.cycles == 4);
  CHECK(spline.offsets().vertical.amplitude == 5);
  CHECK(spline.offsets().vertical.cycles == 1);
  CHECK(spline.random().jitter == 6);

  CHECK((ReadDefinitions(R"({"splines": {"s": {"points": [[0, 0, 0]]}}})").places() ==
         "1:30 bad-spline"));
}

TEST_CASE("sequences: steps are read with their options, and a bare list is a branch") {
  const ReadDefinitions result = read("", "", R"(
    {"parallel": [{"Wait": 2}, [{"event": "hit", "value": 3}, {"burst": "sparks", "count": 4}]]},
    {"play": "walk", "fade": 0.5, "speed": 2, "loop": true, "from": 0.25, "duration": 7},
    {"follow": {"spline": "arc", "ease": "in_quad", "face": true, "seed": 5, "target": "foe"}},
    {"destroy": true})");
  const std::vector<Step> steps = result.get<Sequence>("chain").describe().steps;
  REQUIRE(steps.size() == 4);
  CHECK(steps[0].steps.at(0).duration == 2);
  CHECK(steps[0].steps.at(1).type == StepType::steps);
  CHECK(steps[0].steps[1].steps.at(0).value == 3);
  CHECK(steps[0].steps[1].steps.at(1).count == 4);
  CHECK(steps[1].play.fade == 0.5);
  CHECK(steps[1].play.loop == LoopMode::loop);
  CHECK(steps[1].play.time == 0.25);
  CHECK(steps[1].duration == 7);
  CHECK(steps[2].follow.options.ease == Ease::in_quad);
  CHECK(steps[2].follow.options.seed == 5);
  CHECK((steps[2].follow.target == "foe"));
  CHECK(steps[3].type == StepType::destroy);
}

TEST_CASE("sequences: each mistake has its place") {
  check_refusal(4, R"({"follow": {"spline": ^"ark"}})", "unknown-name", "\"arc\"");
  check_refusal(4, R"({"play": ^"flop"})", "unknown-name", "\"flap\"");
  check_refusal(4, R"({"burst": ^"spark"})", "unknown-name", "\"sparks\"");
  check_refusal(4, R"({^"wiat": 1})", "unknown-key", "\"wait\"");
  check_refusal(4, R"({"wait": 1, ^"event": "hit"})", "conflicting-keys", "\"wait\"");
  check_refusal(4, R"({"wait": ^-1})", "out-of-range", "wait");
  check_refusal(4, R"({"play": ^"chain"})", "cycle", "\"chain\" plays \"chain\"");
  CHECK((read("", "", R"({"play": "outer"})").places() == "4:10 cycle, 5:36 cycle"));

  // These depend on the entity that runs it, here by way of another sequence.
  const std::string hero = R"({"name": "foe", "model": "hero", "play": "outer"})";
  check_refusal(4, R"({"play": ^"flap"})", "unknown-name", "\"flap\"", hero);
  check_refusal(4, R"({"follow": {"spline": "arc", "target": ^"fo"}})", "unknown-name", "\"foe\"",
                hero);
  check_refusal(4, R"({"play": ^"walk"})", "no-model", "\"e\"",
                R"({"name": "e", "play": "chain"})");
}

TEST_CASE("scenes: entities are read with defaults, copies and angles in radians") {
  const ReadDefinitions result =
      read(R"(
    {"count": 2, "name": "shot", "parent": "e", "joint": "foot", "sprite": {"rotation": 90}},
    {"properties": {"light.turn": [0, 0, 0, 1], "light.tint": [1, 0, 0, 1], "light.on": true}},
    {"name": "e", "model": "hero", "parameters": {"speed": true},
     "ik": [{"look_at": "head", "target": {"entity": "shot#2", "offset": [0, 1, 0]}, "limit": 180},
            {"two_bone": ["root", "knee", "foot"], "target": [1, 2, 3]}],
     "emitter": {"effect": "sparks", "joint": "head"},
     "trail": {"trail": "slash", "from": "knee", "to": [0, 0, 1]}})",
           R"({"time": 1, "entity": "entity_1", "set": {"light.on": 0}})");
  const SceneDesc scene = result.get<Scene>("main").describe();
  REQUIRE(scene.entities.size() == 4);
  CHECK((scene.entities[1].name == "shot#2"));
  CHECK((scene.entities[1].joint == "foot"));
  CHECK(scene.entities[1].sprite->rotation == near(pi / 2));
  CHECK(scene.entities[2].properties.at(0).value.type == ValueType::quat);
  CHECK(scene.entities[2].properties.at(1).value.type == ValueType::color);

  const SceneEntity& hero = scene.entities[3];
  CHECK(hero.parameters.at(0).value == Value(1));
  CHECK((hero.ik.at(0).target == "shot#2"));
  CHECK(hero.ik[0].goal.limit == near(pi));
  CHECK(hero.ik.at(1).goal.pole.point == Vec3{1, 2, 3});
  CHECK(hero.emitter_options.joint == Name("head"));
  CHECK(hero.trail_options.to->offset == Vec3{0, 0, 1});
  CHECK(scene.cues.at(0).set.size() == 1);
}

TEST_CASE("scenes: an unknown name has its place, and the nearest one") {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"model": ^"herp", "play": "walk", "layers": [{"play": "walk", "mask": "x"}]})", "hero"},
      {R"({"model": "hero", "play": ^"wlak"})", "walk"},
      {R"({"name": "horse"}, {"parent": ^"hors"})", "horse"},
      {R"({"parent": "e", "joint": ^"fot"}, {"name": "e", "model": "hero"})", "foot"},
      {R"({"model": "hero", "layers": [{"play": "walk", "mask": ^"uper"}]})", "upper"},
      {R"({"model": "hero", "parameters": {^"sped": 1}})", "speed"},
      {R"({"model": "hero", "ik": [{"look_at": ^"haed", "target": [0, 0, 0]}]})", "head"},
      {R"({"name": "foe", "model": "hero", "ik": [{"look_at": "head", "target": ^"fo"}]})", "foe"},
      {R"({"name": "foe", "follow": {"spline": "arc", "source": ^"fo"}})", "foe"},
      {R"({"emitter": ^"spark"})", "sparks"},
      {R"({"trail": ^"slsh"})", "slash"}};
  for (const auto& [marked, nearest] : cases) {
    check_refusal(2, marked, "unknown-name", '"' + std::string(nearest) + '"');
  }
  check_refusal(3, R"({"time": 0, "entity": ^"f", "play": "walk"})", "unknown-name", "\"e\"");
  check_refusal(3, R"({"time": 0, "entity": "e", "play": ^"mov"})", "unknown-name", "\"move\"");
  check_refusal(3, R"({"time": 0, "entity": "e", "set": {^"sped": 1}})", "unknown-name", "speed");
}

TEST_CASE("scenes: what cannot work together is refused at its place") {
  check_refusal(2, R"({"name": "a"}, {"name": ^"a"})", "name-clash", "\"a\"");
  check_refusal(2, R"({"name": "a", "parent": ^"b"}, {"name": "b", "parent": "a"})", "cycle",
                R"("a" is on "b" is on "a")");
  check_refusal(2, R"({"joint": ^"foot"})", "missing-key", "parent");
  check_refusal(2, R"({"name": "a"}, {"parent": "a", "joint": ^"foot"})", "no-model", "\"a\"");
  check_refusal(2, R"({"play": ^"walk"})", "no-model", "model");
  check_refusal(2, R"({"play": ^"move"})", "no-model", "model");
  check_refusal(2, R"({"model": "bird", "play": ^"move"})", "wrong-model", "\"walk\"");
  check_refusal(2, R"({"model": "hero", "layers": [{"play": ^"dim"}]})", "wrong-kind", "layer");
  check_refusal(2, R"({"play": "chain", "speed": ^-1})", "out-of-range", "backwards");
  check_refusal(2, R"({"properties": {"light.turn": ^1}})", "wrong-type", "light.turn");
  check_refusal(
      2,
      R"({"model": "hero", "ik": [{"two_bone": ["hip", "knee", ^"head"], "target": [0, 0, 0]}]})",
      "not-a-chain", "its parent is \"root\"");
  check_refusal(
      2,
      R"({"model": "hero", "plant_feet": {"pelvis": "head", "legs": [[^"hip", "knee", "foot"]]}})",
      "not-a-chain", "\"head\"");
  check_refusal(3, R"(^{"time": 0, "entity": "e"})", "missing-key", "\"play\"");
}

}  // namespace animkiln::test
