// The keys for combat, faces and cutscenes, from definitions to what the commands print.
#include <doctest/doctest.h>

#include "tests/cli/project.h"

namespace animkiln::test {
namespace {

struct Game : Project {
  explicit Game(const std::string& text) {
    write_hero();
    write("game.json", text);
  }
};

TEST_CASE("gameplay: an unknown name fails the bake, with its place and the nearest") {
  const std::string model = R"("models": {"hero": {"file": "hero.glb", )";
  const std::string scene =
      R"("include": "hero.json", "controllers": {"c": {"states": {"ready": {}}}},
      "scenes": {"s": {"entities": [{"name": "e", "model": "hero", "play": "c"}],
                       "cues": [{"time": 0, "entity": "e", )";
  const std::pair<std::string, const char*> mistakes[] = {
      {model + R"("masks": {"m": {"*/blnik": 1}}}})", "*/blink"},
      {model +
           R"("clips": {"walk": {"markers": [{"time": 0, "name": "left"}, {"time": 0.5, "name": "right"}]},
                            "run": {"markers": [{"time": 0, "name": "left"}, {"time": 0.3, "name": "rigth"}]}}}},
          "blends": {"b": {"space1d": {"parameter": "v", "clips": [{"clip": "walk", "at": 0}, {"clip": "run", "at": 1}]}}})",
       "right"},
      {R"("include": "hero.json", "trails": {"t": {"during": "cutt"}})", "cut"},
      {R"("include": "hero.json", "controllers": {"c": {"parameters": {"pace": 1},
          "states": {"s": {"play": "walk", "speed": "paec"}}}})",
       "pace"},
      {scene + R"("state": "redy"}]}})", "ready"},
      {scene + R"("morphs": {"mouth/opne": 1}}]}})", "mouth/open"},
  };
  for (const auto& [text, nearest] : mistakes) {
    const Run run = Game("{" + text + "}").run("animkiln validate game.json 2>&1");
    INFO(run.out);
    CHECK(run.out.find("game.json:") != std::string::npos);
    CHECK(run.out.find(std::string("did you mean \"") + nearest + '"') != std::string::npos);
  }
}

TEST_CASE(
    "gameplay: frames, eased curves and markers from contacts reach sample, dump and the header") {
  const Game game(R"({"models": {"hero": {"file": "hero.glb", "clips": {"walk": {
      "loop": true, "markers": "contacts", "windows": {"open": [[0, 0.1], [0.5, 0.6]]},
      "events": [{"frame": 12, "name": "fx", "text": "dust"}],
      "curves": {"glow": [{"time": 0, "value": 0}, {"time": 1, "value": 2, "ease": "in_quad"}]}}}}}})");
  game.ok("animkiln bake game.json -o game.akb --header names.h");
  const std::string sampled = game.ok("animkiln sample game.akb --clip walk --time 0.3");
  CHECK(numbers_after(sampled, "glow")[0] == doctest::Approx(0.18).epsilon(0.001));
  const std::string dumped = game.ok("animkiln dump game.akb");
  CHECK(dumped.find("fx at 0.4 s") != std::string::npos);
  CHECK(dumped.find("open from 0.5 s to 0.6 s") != std::string::npos);
  for (const char* name : {"footstep_left", "footstep_right", "glow", "open"})
    CHECK(game.read("names.h").find(name) != std::string::npos);
}

}  // namespace
}  // namespace animkiln::test
