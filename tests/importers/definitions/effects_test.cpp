#include <animkiln/particle_effect.h>
#include <animkiln/trails.h>

#include "tests/importers/definitions/read_definitions.h"

namespace animkiln::test {
namespace {

using doctest::Contains;

// The keys start on line 2, column 1.
ReadDefinitions with_effect(const std::string& keys, const std::string& others = "") {
  return ReadDefinitions(R"({"particles": {"p": {)" + ("\n" + keys) + "}, " + others + "}}");
}

ParticleDesc effect_of(const std::string& keys, const std::string& others = "") {
  return with_effect(keys, others).get<ParticleEffect>("p").describe();
}

TEST_CASE("particles section: an empty effect is white, starts at a point and has no gravity") {
  const ParticleDesc desc = effect_of("");
  CHECK(desc.color.min == Color{});
  CHECK(desc.shape.type == EmitterShape::Type::point);
  CHECK(desc.gravity == Vec3{});
  CHECK(desc.mesh == "quad");
  CHECK(encode(desc).bytes == encode(ParticleDesc{}).bytes);
}

TEST_CASE("particles section: each key reaches the effect") {
  const std::string keys = R"(
    "rate": 5, "rate_over_distance": 2, "delay": 1, "duration": 3, "loop": true, "prewarm": true,
    "bursts": [{"time": 0.5, "count": 7, "interval": 0.25, "cycles": 2}], "on_event": ["a", "b"],
    "shape": {"type": "cone", "angle": 90, "radius": 2, "thickness": 0.5}, "space": "local",
    "inherit_velocity": 0.5, "lifetime": {"min": 1, "max": 2}, "size": 3, "speed": {"min": -1, "max": 1},
    "color": {"min": [1, 0, 0], "max": "#00ff00"}, "rotation": 180, "spin": {"min": 0, "max": 90},
    "size_over_life": [{"time": 0, "value": 2}], "color_over_life": [{"time": 0, "value": [1, 1, 1, 0]}],
    "velocity_over_life": [{"time": 0, "value": [1, 2, 3]}], "frame_over_life": [{"time": 1, "value": 8}],
    "gravity": [0, -9, 0], "drag": 2, "ground": {"height": -1, "bounce": 0.25, "friction": 1, "die": true},
    "on_death": {"effect": "q", "count": 4}, "material": "glow", "mesh": "shard", "billboard": "velocity",
    "stretch": 0.5, "columns": 4, "rows": 2, "max_particles": 9, "seed": 6, "cosmetic": true)";
  const ParticleDesc want{.rate = 5,
                          .rate_over_distance = 2,
                          .bursts = {{0.5, 0.25, 7, 2}},
                          .delay = 1,
                          .duration = 3,
                          .loop = true,
                          .prewarm = 3,
                          .on_events = {"a", "b"},
                          .shape = {EmitterShape::Type::cone, 2, 0.5F, pi / 2},
                          .space = ParticleSpace::local,
                          .inherit_velocity = 0.5F,
                          .lifetime = {1, 2},
                          .size = 3,
                          .speed = {-1, 1},
                          .color = {{1, 0, 0, 1}, {0, 1, 0, 1}},
                          .rotation = pi,
                          .spin = {0, pi / 2},
                          .gravity = {0, -9, 0},
                          .drag = 2,
                          .ground = {{-1, 0.25F, 1, true}},
                          .on_death = {{"q", 4}},
                          .material = "glow",
                          .mesh = "shard",
                          .billboard = Billboard::velocity,
                          .stretch = 0.5F,
                          .columns = 4,
                          .rows = 2,
                          .max_particles = 9,
                          .seed = 6,
                          .cosmetic = true};
  ParticleDesc got = effect_of(keys, R"("q": {})");
  CHECK(got.size_over_life.keys.at(0).value == Value(2));
  CHECK(got.color_over_life.keys.at(0).value == Value(Color{1, 1, 1, 0}));
  CHECK(got.velocity_over_life.keys.at(0).value == Value(Vec3{1, 2, 3}));
  CHECK(got.frame_over_life.keys.at(0).value == Value(8));
  got.size_over_life = got.color_over_life = got.velocity_over_life = got.frame_over_life = {};
  CHECK(encode(got).bytes == encode(want).bytes);
}

TEST_CASE("particles section: one number is a grey") {
  CHECK(effect_of(R"("color": 0.5)").color.max == Color{0.5F, 0.5F, 0.5F, 1});
  CHECK(effect_of(R"("color": {"min": 0, "max": 1})").color.min == Color{0, 0, 0, 1});
}

TEST_CASE("particles section: each shape takes its own keys") {
  CHECK(effect_of(R"("shape": "Sphere")").shape.radius == 1);
  CHECK(effect_of(R"("shape": {"type": "box", "size": [1, 2, 3]})").shape.size == Vec3{1, 2, 3});
  CHECK(effect_of(R"("shape": {"type": "box", "size": 2})").shape.size == Vec3{2, 2, 2});
  CHECK(effect_of(R"("shape": {"type": "edge", "length": 4})").shape.size.x == 4);
  CHECK(with_effect(R"("shape": {"type": "box", "angle": 4})").places() == "2:26 unknown-key");
  CHECK(with_effect(R"("shape": {"type": "cnoe", "angle": 4})").diagnostics.size() == 1);
}

TEST_CASE("particles section: bad values fail with their place") {
  CHECK(with_effect(R"("rate": -1)").places() == "2:9 out-of-range");
  CHECK(with_effect(R"("lifetime": {"min": -1, "max": 2})").places() == "2:21 out-of-range");
  CHECK(with_effect(R"("size": {"min": 2, "max": 1})").messages() ==
        Contains("2:17: error[out-of-range]: \"size\" has its min (2) above its max (1)"));
  CHECK(with_effect(R"("size_over_life": "fade")").places() == "2:19 unknown-name");
  CHECK(with_effect(R"("max_particles": 16777217)").messages() ==
        Contains("2:18: error[out-of-range]"));
  CHECK(with_effect(R"("gravity": [0, 1e20, 0])").places() == "2:16 out-of-range");
  CHECK(with_effect(R"("duration": 1, "bursts": [{"time": 2, "count": 1}])").places() ==
        "2:36 out-of-range");
  CHECK(with_effect(R"("bursts": [{"count": 1, "cycles": 2}])").places() == "2:35 missing-key");
}

TEST_CASE("particles section: keys that would do nothing get a warning") {
  CHECK(with_effect(R"("loop": true, "bursts": [{"count": 1}])").places() == "2:9 no-duration");
  CHECK(with_effect(R"("frame_over_life": [{"time": 0, "value": 1}])").places() == "2:20 no-sheet");
}

TEST_CASE("particles section: sub-emitters must exist, have a count and not cycle") {
  CHECK(with_effect(R"("on_death": "q")").places() == "2:13 unknown-name");
  CHECK(with_effect(R"("on_death": "q")", R"("q": {})").places() == "2:13 missing-key");
  const auto cycle = with_effect(R"("on_death": {"effect": "q", "count": 1})",
                                 R"("q": {"on_death": {"effect": "p", "count": 1}})");
  CHECK(cycle.places() == "2:13 cycle");
  CHECK(cycle.messages() == Contains("p -> q -> p"));
  CHECK(with_effect(R"("on_death": "p")").places() == "2:13 cycle");
}

TEST_CASE("trails section: its keys reach the trail, within the limit of points") {
  const TrailDesc trail = ReadDefinitions(R"({"trails": {"t": {
    "lifetime": 2, "rate": 30, "width": 0.5, "color": [1, 0, 0], "material": "glow", "cosmetic": true,
    "width_over_life": [{"time": 0, "value": 3}], "color_over_life": [{"time": 0, "value": "#000000"}],
    "start_on": "go", "stop_on": ["halt", "hit"]}}})")
                              .get<Trail>("t")
                              .describe();
  CHECK(trail.lifetime * trail.rate == 60);
  CHECK(trail.width == 0.5F);
  CHECK(trail.color == Color{1, 0, 0, 1});
  CHECK(trail.material == "glow");
  CHECK(trail.cosmetic);
  CHECK(trail.width_over_life.keys.at(0).value == Value(3));
  CHECK(trail.color_over_life.keys.size() == 1);
  CHECK(trail.start_on.at(0) == "go");
  CHECK(trail.stop_on.at(1) == "hit");
  CHECK(ReadDefinitions(R"({"trails": {"t": {"lifetime": 1000}}})").messages() ==
        Contains("limit is 65536"));
}

}  // namespace
}  // namespace animkiln::test
