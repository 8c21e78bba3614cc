#include <animkiln/bake.h>
#include <animkiln/particles.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "cli/starters/starters.h"
#include "samples/viewer/stage/staged_scene.h"
#include "tests/cli/project.h"

namespace animkiln::test {
namespace {

using Numbers = std::vector<double>;

constexpr std::string_view script = R"({
  "models": {"rig": {"file": "rig.gltf"}},
  "clips": {"dim": {"tracks": [{"target": "light.intensity",
                                "keys": [{"time": 0, "value": 1}, {"time": 1, "value": 0}]}]}},
  "controllers": {"lift": {"states": {"rising": {"play": "up"}}}},
  "particles": {"drip": {"rate": 2, "lifetime": 9, "size": 3, "speed": 4}},
  "sequences": {"fuse": {"steps": [{"wait": 0.375}, {"event": "bang"}, {"destroy": true}]}},
  "scenes": {"main": {"entities": [
    {"name": "tip \"lamp\"", "parent": "rig", "joint": "tip", "play": "dim",
     "properties": {"light.intensity": 1}, "sprite": {"rotation": 90}},
    {"name": "rig", "model": "rig", "play": "lift", "transform": {"position": [5, 0, 0]}},
    {"name": "tap", "emitter": "drip"},
    {"name": "bomb", "play": "fuse"}]}}})";

struct Scripted : Project {
  Scripted() {
    write_rig("rig", {{"up"}});
    write("game.json", script);
    ok("animkiln bake game.json -o game.akb");
  }
  std::string play(const std::string& options) const {
    return ok("animkiln play game.akb --scene main --dt 0.25 " + options);
  }
};

/// Bakes a text without a word of complaint, and plays its scene for four seconds.
struct Played {
  explicit Played(const std::string& text) {
    INFO(doctest::String(text.c_str()));
    const BakeResult result = bake({.inputs = {ScratchFolder().write("new.json", text)}});
    for (const Diagnostic& problem : result.diagnostics) FAIL_CHECK(to_string(problem));
    REQUIRE(result.bundle);
    World world;
    const preview::StagedScene staged = *preview::stage_scene(world, *result.bundle, "main");
    for (int frame = 0; frame < 40; ++frame) {
      world.update(0.1);
      for (const Event& event : world.events()) hits += event.name == "hit" ? 1 : 0;
    }
    gone = std::count_if(staged.entities.begin(), staged.entities.end(),
                         [&](Entity entity) { return !world.alive(entity); });
    particles = particle_counts(world).spawned;
  }

  std::ptrdiff_t hits = 0;
  std::ptrdiff_t gone = 0;
  std::uint64_t particles = 0;
};

}  // namespace

TEST_CASE("play: a line for each update shows the parts that each entity has") {
  const Scripted project;
  const std::string lines = project.play("--frames 2");
  CHECK(std::count(lines.begin(), lines.end(), '\n') == 2);
  CHECK(lines.starts_with(R"({"frame":1,"time":0.25,"entities":{"tip \"lamp\"":{"position":)"));
  CHECK(numbers_after(lines, "position").at(0) == 5);
  CHECK(numbers_after(lines, "position").at(1) == doctest::Approx(1.25).epsilon(1e-3));
  CHECK(numbers_after(from(lines, "sprite"), "rotation") == Numbers{90});
  CHECK(numbers_after(lines, "light.intensity") == Numbers{0.75});
  CHECK(contains(lines, R"("state":"rising","weights":{"up":1},"phase":0.25)"));
  for (const char* part : {"joints", "list", "trace"}) CHECK_FALSE(contains(lines, part));

  const std::string second = from(lines, R"({"frame":2)");
  CHECK(contains(second, R"({"entity":"bomb","type":"event","name":"bang")"));
  CHECK(contains(second, R"({"entity":"bomb","type":"finished","name":"fuse")"));
  CHECK_FALSE(contains(second, R"("bomb":{)"));
}

TEST_CASE("play: options add joints, particles and the trace, and threads change nothing") {
  const Scripted project;
  const std::string lines = project.play("--frames 2 --joints --particles --trace");
  CHECK(numbers_after(from(lines, R"("joints")"), "position").at(0) == 0);
  CHECK(contains(lines, R"("list":[{"position":[0,0,1],"age":0.25,"size":3,"color":[1,1,1,1]}])"));
  CHECK(contains(lines, R"({"time":0.375,"entity":"bomb","sequence":"fuse","step":1,"depth":0,)"
                        R"("type":"event","phase":"start","name":"bang"})"));
  CHECK(project.play("--frames 2 --joints --particles --trace --threads 3") == lines);
}

TEST_CASE("play: an unknown scene is bad input, and a bad number is bad usage") {
  const Scripted project;
  const Run unknown = project.run("animkiln play game.akb --scene mian --dt 1 --frames 1");
  CHECK(unknown.status == 1);
  CHECK(contains(unknown.err, "\"main\""));
  for (const std::string options : {"--dt -1 --frames 1", "--dt nan --frames 1",
                                    "--dt 1 --frames -1", "--dt 1 --frames 1 --threads 9999"}) {
    CHECK(project.run("animkiln play game.akb --scene main " + options).status == 2);
  }
}

TEST_CASE("new: every seed's ability bakes, plays, hits and cleans up") {
  std::set<std::string> bodies;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::string text = cli::ability_starter(seed % 2 == 0 ? seed : ~seed);
    bodies.insert(from(text, "\n{"));
    const Played played(text);
    CHECK(played.hits > 0);
    CHECK(played.gone == played.hits);
    CHECK(played.particles > 0);
  }
  CHECK(bodies.size() == 200);
}

TEST_CASE("new: every seed's effect bakes and emits") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    CHECK(Played(cli::effect_starter(seed)).particles > 0);
  }
}

// SplitMix64's published first outputs from 0 are e220a8397b1dcdaf, 6e789e6aa1b965f4 and
// 06c45d188009454f. They pick palette 0 of 5, then -300 + 157 of 601, then 50 + 268 of 301.
TEST_CASE("new: a seed's text depends on nothing but the seed") {
  const std::string text = Project().ok("animkiln new ability --seed 0");
  CHECK(text == cli::ability_starter(0));
  CHECK(contains(text, R"("fire")"));
  CHECK(contains(text, "[[0, 0, 0], [-1.43, 3.18, "));
}

TEST_CASE("new: a model's clips get likely loop settings, and the result plays") {
  const Project project;
  project.write_hero();
  const std::string text = project.ok("animkiln new model hero.glb | tee new.json");
  CHECK(contains(text, R"("idle": { "loop": "loop" })"));
  CHECK(contains(
      text, R"("walk": { "loop": "loop", "root_motion": { "joint": "root", "turn": false } })"));
  CHECK(contains(text, R"("jump": { "loop": "once" })"));
  project.ok("animkiln bake new.json -o new.akb --werror");
  CHECK(contains(project.ok("animkiln play new.akb --scene main --dt 1 --frames 1"), "weights"));

  project.write_rig("odd name", {{"walk"}});
  CHECK(contains(
      project.ok("animkiln new model 'odd name.gltf' | tee odd.json"),
      R"("walk": { "loop": "loop", "root_motion": { "joint": "root", "turn": false, "height": true } })"));
  project.ok("animkiln bake odd.json -o odd.akb");
}

TEST_CASE("new: a missing file is bad input, and a wrong word is bad usage") {
  const Project project;
  const Run missing = project.run("animkiln new model gone.glb");
  CHECK(missing.status == 1);
  CHECK(missing.out.empty());
  CHECK(contains(missing.err, "gone.glb"));
  for (const std::string words : {"", "model", "spell", "effect hero.glb", "ability --seed -1"}) {
    CHECK(project.run("animkiln new " + words).status == 2);
  }
}

}  // namespace animkiln::test
