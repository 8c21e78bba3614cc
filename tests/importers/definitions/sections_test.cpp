#include <animkiln/curve.h>
#include <animkiln/flipbook.h>
#include <animkiln/property_clip.h>

#include <ostream>

#include "importers/definitions/values.h"
#include "tests/importers/definitions/read_definitions.h"

namespace animkiln::test {
namespace {

using doctest::Contains;
namespace definitions = importers::definitions;

/// One value on its own, for the readers of values.
class Parsed {
 public:
  explicit Parsed(std::string text)
      : document_(definitions::parse_json("value.json", std::move(text), report_)) {}

  operator definitions::Field() { return {*document_, report_}; }
  int errors() const { return report_.error_count(); }

 private:
  importers::Diagnostics diagnostics_;
  definitions::Report report_{diagnostics_};
  std::unique_ptr<const importers::JsonTree> document_;
};

template <class Read>
auto read_soundly(Read read, const char* text) {
  Parsed parsed(text);
  const auto value = read(parsed);
  CHECK_MESSAGE(parsed.errors() == 0, std::string(text));
  return value;
}

template <class Read>
int errors_in(Read read, const char* text) {
  Parsed parsed(text);
  read(parsed);
  return parsed.errors();
}

ReadDefinitions with_track(const std::string& track, const std::string& curves = "") {
  return ReadDefinitions(R"({"curves": {)" + curves + R"(}, "clips": {"c": {"tracks": [)" + track +
                         "]}}}");
}

}  // namespace

TEST_CASE("definitions: rotations and colours, in each of their forms") {
  const auto quat = [](const definitions::Field& field) { return definitions::read_quat(field); };
  CHECK(read_soundly(quat, "[0, 2, 0, 0]") == Quat{0, 1, 0, 0});
  CHECK(read_soundly(quat, "[0, 0, 0, 0]") == Quat{});
  CHECK(read_soundly(quat, R"({"axis": [0, 0, 3], "degrees": 60})") ==
        near(Quat{0, 0, 0.5F, 0.866025F}));
  CHECK(rotate(read_soundly(quat, R"({"euler": [90, 90, 0]})"), {0, 1, 0}) == near(Vec3{1, 0, 0}));
  for (const char* bad :
       {"[0, 90, 0]", R"({"axis": [0, 0, 0], "degrees": 1})", R"({"axis": [0, 1, 0]})"}) {
    CHECK(errors_in(quat, bad) == 1);
  }

  const auto color = [](const definitions::Field& field) { return definitions::read_color(field); };
  CHECK(read_soundly(color, "\"#FF800a33\"") == near(Color{1, 0.21586F, 0.003035F, 0.2F}));
  CHECK(read_soundly(color, "[0.5, 2, 0]") == Color{0.5F, 2, 0, 1});
  for (const char* bad : {"\"#12345g\"", "\"red\"", "[1, 1]"}) CHECK(errors_in(color, bad) == 1);
}

TEST_CASE("definitions: eases by word, by alias and as a Bezier") {
  const auto ease = definitions::read_ease;
  CHECK(read_soundly(ease, "\"InOutCubic\"") == Ease::in_out_cubic);
  CHECK(read_soundly(ease, "\"smoothstep\"") == Ease::hermite);
  CHECK(read_soundly(ease, "\"lerp\"") == Ease::linear);
  for (const char* text :
       {"[0.5, -1, 0, 2]", R"({"bezier": [0.5, -1, 0, 2]})", "\"cubic-bezier(.5, -1,0 , 2)\""}) {
    CHECK(read_soundly(ease, text) == Ease::cubic_bezier(0.5F, -1, 0, 2));
  }
  for (const char* bad : {"[2, 0, 0, 0]", "\"out_qaud\"", "\"cubic-bezier(1, 1\"", "3"}) {
    CHECK(errors_in(ease, bad) == 1);
  }
}

TEST_CASE("definitions: a tween takes the keys of its type, and degrees") {
  const auto tween = definitions::read_tween;
  const TweenDesc turn = read_soundly(
      tween,
      R"({"type": "RotateTo", "from": [0, 90, 0], "to": [0, 0, 360], "delay": 2, "loop": true})");
  CHECK(turn.value == near(Vec3{0, 0, 2 * pi}));
  CHECK(*turn.options.from == near(Vec3{0, pi / 2, 0}));
  CHECK(turn.options.delay == 2);
  CHECK(turn.options.loop == LoopMode::loop);
  const TweenDesc bob =
      read_soundly(tween, R"({"type": "hover", "bottom": [0, 1, 0], "top": [0, 2, 0]})");
  CHECK(bob.options.from == Vec3{0, 1, 0});
  CHECK(bob.value == Vec3{0, 2, 0});
  CHECK(errors_in(tween, R"({"type": "move_by", "by": [1, 0, 0], "from": [0, 0, 0]})") == 1);
  CHECK(errors_in(tween, R"({"type": "move", "to": [1, 0, 0], "duration": -1})") == 2);
}

TEST_CASE("definitions: a curve's type comes from its values") {
  const ReadDefinitions read(R"({"curves": {
    "a": {"keys": [{"time": 0, "value": 1}, {"time": 1, "value": 2}], "interpolation": "Step"},
    "b": [{"time": 0, "value": [1, 2]}],
    "c": [{"time": 0, "value": [0, 0, 0, 1]}, {"time": 1, "value": {"euler": [0, 0, 0]}}],
    "d": [{"time": 0, "value": [1, 1, 1]}, {"time": 1, "value": "#000000"}],
    "e": {"type": "vec3", "keys": []}}})");
  CHECK(read.get<Curve>("a").sample(0.9) == Value(1));
  CHECK(read.get<Curve>("b").type() == ValueType::vec2);
  CHECK(read.get<Curve>("c").type() == ValueType::quat);
  CHECK(read.get<Curve>("d").sample(0.5) == Value(Color{0.5F, 0.5F, 0.5F, 1}));
  CHECK(read.get<Curve>("e").sample(0) == Value(Vec3{}));
  CHECK(ReadDefinitions(
            R"({"curves": {"a": [{"time": 0, "value": 1}, {"time": 1, "value": [1, 2]}]}})")
            .places() == "1:65 wrong-type");
}

TEST_CASE("definitions: a target settles what the values leave open") {
  const ReadDefinitions read = with_track(
      R"({"target": "Transform.Rotation", "curve": "four"}, {"target": "sprite.tint", "curve": "three"})",
      R"("four": [{"time": 0, "value": [0, 0, 0, 2]}], "three": [{"time": 0, "value": [1, 0, 0]}])");
  const auto clip = read.get<PropertyClip>("c");
  CHECK(clip.track(0).target == "transform.rotation");
  CHECK(clip.track(0).curve.sample(0) == Value(Quat{}));
  CHECK(clip.track(1).curve.sample(0) == Value(Color{1, 0, 0, 1}));
  CHECK(with_track(R"({"target": "sprite.size", "curve": "one"})",
                   R"("one": [{"time": 0, "value": 1}])")
            .messages() == Contains("is of float, but vec2 is needed"));
}

TEST_CASE("definitions: a sprite's rotation is in degrees, and clerp wraps angles alone") {
  const auto read = with_track(
      R"({"target": "sprite.rotation", "curve": "spin"}, {"target": "dial", "curve": "spin"},
         {"target": "sprite.size", "keys": [{"time": 0, "value": [350, 0]},
                                            {"time": 1, "value": [10, 0], "ease": "clerp"}]})",
      R"("spin": [{"time": 0, "value": 350}, {"time": 1, "value": 10, "ease": "clerp"}])");
  const auto clip = read.get<PropertyClip>("c");
  CHECK(clip.track(0).curve.sample<float>(0.25) == near(radians(355)));
  CHECK(clip.track(1).curve.sample<float>(0.25) == 355);
  CHECK(clip.track(2).curve.sample<Vec2>(0.25).x == 265);
}

TEST_CASE("definitions: mistakes in clips and flipbooks") {
  const auto slip = with_track(R"({"target": "transform.postion", "keys": []})");
  CHECK(slip.messages() == Contains("error[unknown-name]"));
  CHECK(slip.messages() == Contains("\"transform.position\""));
  CHECK(with_track(R"({"target": "sprite.glow", "keys": []})").messages() == Contains("warning["));
  CHECK(with_track(R"({"target": "light.position", "keys": []})").places() == "");
  CHECK(with_track(R"({"target": "a", "keys": []}, {"target": "a", "keys": []})").places() ==
        "1:83 repeated-target");
  CHECK(with_track(R"({"target": "a", "curve": [], "keys": []})").places() ==
        "1:72 conflicting-keys");
  CHECK(ReadDefinitions(R"({"clips": {"c": {"length": 1, "events": [{"time": 2, "name": "a"}]}}})")
            .places() == "1:51 out-of-range");
  CHECK(ReadDefinitions(
            R"({"flipbooks": {"f": {"columns": 2, "frames": [2, 0.5]}, "g": {"frames": []}}})")
            .places() == "1:47 out-of-range, 1:50 wrong-type, 1:73 out-of-range");
  CHECK(ReadDefinitions(R"({"flipbooks": {"f": {"fps": -3}}})").get<Flipbook>("f").fps() == 10);
}

TEST_CASE("definitions: a model's settings become its request") {
  const ReadDefinitions read(R"({"models": {"bad": {"file": "b.glb", "scale": 0}, "hero": {
    "file": "hero.glb", "animations": ["moves/*.fbx"], "scale": 2, "tolerance_mm": 0.5,
    "shell_mm": {"sword": 900}, "strip": "*_end", "exact": true, "meshes": false,
    "masks": {"upper": {"spine": 1, "neck": 0.5}},
    "clips": {"walk": {"from": "Take 1", "range": [0.25, 1], "loop": true, "tolerance_mm": 2,
                       "events": [{"time": 0.5, "name": "step", "value": 3}],
                       "sounds": [{"time": 0.5, "name": "thud", "gain": 0.25}],
                       "root_motion": {"joint": "hips"}},
              "lean": {"additive": {"clip": "walk", "time": 0.5}}}}}})");
  CHECK(read.places() == "1:47 out-of-range");
  REQUIRE(read.requests.size() == 1);
  const importers::ModelRequest& hero = read.requests[0];
  CHECK(hero.animations.at(0).file.value.ends_with("/moves/*.fbx"));
  CHECK(hero.scale.value == 2);
  CHECK(hero.tolerance_mm.value == 0.5);
  CHECK((hero.exact && !hero.meshes));
  CHECK(hero.shell.joints.at(0).value == 900);
  CHECK(hero.strip.at(0).value == "*_end");
  CHECK(hero.masks.at(0).weights.at(1).joint == "neck");
  CHECK(hero.masks.at(0).weights.at(1).place.line == 4);

  const importers::ClipRequest& walk = hero.clips.at(0);
  CHECK(walk.from->value == "Take 1");
  CHECK(walk.range->value.start == 0.25);
  CHECK(walk.loop == LoopMode::loop);
  CHECK(walk.tolerance_mm->value == 2);
  CHECK(walk.events.at(0).value == 3);
  CHECK(walk.sounds.at(0).gain == 0.25F);
  CHECK(walk.root_motion->joint.value == "hips");
  CHECK(hero.clips.at(1).additive->time.value == 0.5);
}

}  // namespace animkiln::test
