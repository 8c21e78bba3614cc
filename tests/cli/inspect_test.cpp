#include <doctest/doctest.h>

#include <cmath>

#include "tests/cli/project.h"

namespace animkiln::test {
namespace {

struct BakedRig : Project {
  BakedRig() {
    write_rig("rig", {{"rise", 1, 2}, {"hop", 0.5F}});
    ok("animkiln bake rig.gltf -o rig.akb");
  }
};

bool within(double value, double wanted, double margin) {
  return std::abs(value - wanted) <= margin;
}

double tip_height(const std::string& json) {
  return numbers_after(from(json, "\"tip\""), "position").at(1);
}

}  // namespace

TEST_CASE_FIXTURE(BakedRig, "dump: the JSON has the joints, and each clip's numbers") {
  const std::string json = ok("animkiln dump rig.akb --json");
  CHECK(json.starts_with(R"({"format_version":1,)"));
  CHECK(numbers_after(json, "bytes")[0] == read("rig.akb").size());
  CHECK(contains(json, R"("joints":[{"name":"root","parent":-1},{"name":"tip","parent":0}])"));
  const std::string rise = from(json, R"("name":"rise")");
  CHECK(numbers_after(rise, "duration")[0] == 2);
  CHECK(numbers_after(rise, "rate")[0] > 0);
  CHECK(numbers_after(rise, "bytes")[0] > 0);
  CHECK(numbers_after(rise, "max_error_mm")[0] <= 0.1);
}

TEST_CASE_FIXTURE(BakedRig, "dump: the tables show the bytes and the tree, and escape names") {
  write_rig("odd", {{"\\u001b[2J"}});
  const std::string text = ok("animkiln bake odd.gltf rig.gltf -o two.akb; animkiln dump two.akb");
  CHECK(contains(text, "3 clips"));
  CHECK(contains(text, "\n    root\n      tip\n"));
  CHECK(contains(text, "\\x1b[2J"));
}

TEST_CASE_FIXTURE(Project, "dump: a clip's loop, events and root motion") {
  write_hero();
  const std::string json = ok("animkiln bake hero.json -o hero.akb; animkiln dump hero.akb --json");
  const std::string walk = from(json, R"("name":"walk")");
  CHECK(from(walk, "\"loop\"").starts_with(R"("loop":"loop")"));
  CHECK(from(walk, "\"events\"").starts_with(R"("events":[{"time":0,"name":"step_left"})"));
  CHECK(within(numbers_after(walk, "root_motion_speed")[0], 1.3, 0.01));
  CHECK(contains(json, R"("kind":"mesh")"));
  ok("animkiln bake hero.json -o bare.akb --no-meshes");
  CHECK(contains(ok("animkiln dump bare.akb --json"), R"("meshes":[])"));
}

TEST_CASE_FIXTURE(BakedRig, "commands: a bad bundle gets one message that names it") {
  std::string bytes = read("rig.akb");
  write("cut.akb", bytes.substr(0, bytes.size() / 2));
  write("empty.akb", "");
  bytes[bytes.size() / 2] ^= 1;
  write("damaged.akb", bytes);
  for (const std::string file : {"gone.akb", "empty.akb", "cut.akb", "damaged.akb", "rig.bin"}) {
    for (const std::string command : {"dump ", "sample --clip rise --time 0 ", "diff rig.akb "}) {
      const Run refused = run(("animkiln " + command).append(file));
      CHECK(refused.status == 1);
      CHECK(refused.out.empty());
      CHECK_MESSAGE(refused.err.starts_with(file + ": error["), refused.err);
    }
  }
}

TEST_CASE_FIXTURE(BakedRig, "commands: a closed pipe ends quietly, and a full disk is an error") {
  const std::string flood = "animkiln sample rig.akb --clip rise $(seq -f '--time %g' 5000)";
  const Run piped = run("{ " + flood + "; echo $? > status; } | head -c 1");
  CHECK(piped.err.empty());
  CHECK(read("status") == "0\n");
  const Run cramped = run("ulimit -f 1; " + flood + " > poses.json");
  CHECK(cramped.status == 1);
  CHECK(contains(cramped.err, "cannot write to standard output"));
}

TEST_CASE_FIXTURE(BakedRig, "sample: poses are in model space, at clamped times") {
  const auto sample = [&](const std::string& time) {
    return ok("animkiln sample rig.akb --clip rise --time " + time);
  };
  CHECK(within(tip_height(sample("0.5")), 1.25, 1e-4));
  CHECK(within(tip_height(sample("-3")), 1, 1e-4));
  CHECK(within(tip_height(sample("7")), 2, 1e-4));
  CHECK(numbers_after(sample("7"), "time")[0] == 2);
  CHECK(run("animkiln sample rig.akb --clip rise --time nan").status == 2);
  const Run unknown = run("animkiln sample rig.akb --clip ries --time 0");
  CHECK(unknown.status == 1);
  CHECK(contains(unknown.err, "\"rise\""));
}

TEST_CASE_FIXTURE(BakedRig, "sample: --model settles a name that two models have") {
  write_rig("tall", {{"rise", 3}});
  ok("animkiln bake rig.gltf tall.gltf -o two.akb");
  const std::string line = "animkiln sample two.akb --clip rise --time 9";
  CHECK(run(line).status == 1);
  CHECK(within(tip_height(ok(line + " --model tall")), 4, 1e-4));
}

TEST_CASE_FIXTURE(Project, "sample: the skin's box stands on the ground and holds the head") {
  write_hero();
  ok("animkiln bake hero.glb -o hero.akb");
  const std::string json = ok("animkiln sample hero.akb --clip idle --time 0 --skin-bounds");
  CHECK(contains(json, R"("morphs":{"eyes/blink":)"));
  CHECK(within(numbers_after(json, "min")[1], 0, 0.02));
  CHECK(numbers_after(json, "max")[1] > numbers_after(from(json, "\"head\""), "position")[1]);
}

TEST_CASE_FIXTURE(BakedRig, "diff: what was added, removed and moved") {
  CHECK(ok("animkiln diff rig.akb rig.akb").empty());
  write_rig("rig", {{"rise", 1.025F, 2}, {"fall"}});
  ok("animkiln bake rig.gltf -o new.akb");

  const Run json = run("animkiln diff rig.akb new.akb --json");
  CHECK(json.status == 1);
  CHECK(contains(json.out, R"("added":[{"name":"fall","kind":"clip","model":"rig")"));
  CHECK(contains(json.out, R"("removed":[{"name":"hop")"));
  const std::string move = from(json.out, "largest_move");
  CHECK(within(numbers_after(move, "mm")[0], 25, 0.2));
  CHECK(within(numbers_after(move, "time")[0], 2, 0.04));
  CHECK(contains(move, R"("joint":"root")"));
  CHECK(contains(run("animkiln diff rig.akb new.akb").out, " mm, root at "));
}

TEST_CASE_FIXTURE(BakedRig, "diff: a re-export under another name, with other joints and lengths") {
  write_rig("rig_v2", {{"rise", 1, 3}, {"hop", 0.5F}}, "top");
  const Run text = run("animkiln bake rig_v2.gltf -o new.akb; animkiln diff rig.akb new.akb");
  for (const char* line : {"name: rig -> rig_v2", "duration: 2 s -> 3 s", "joint added: top",
                           "joint removed: tip", "0 added, 0 removed, 3 changed"}) {
    CHECK_MESSAGE(contains(text.out, line), text.out);
  }
}

TEST_CASE_FIXTURE(Project, "diff: taking root motion out moves nothing that can be seen") {
  write_hero();
  ok("animkiln bake hero.glb -o in_pose.akb; animkiln bake hero.json -o taken_out.akb");
  const std::string walk =
      from(run("animkiln diff in_pose.akb taken_out.akb --json").out, R"("name":"walk")");
  CHECK(numbers_after(from(walk, "largest_move"), "mm")[0] <= 0.21);  // Each has its tolerance.
}

TEST_CASE_FIXTURE(BakedRig, "validate: a folder's every bad file is reported") {
  std::string bytes = read("rig.akb");
  bytes.back() ^= 1;
  write("a/damaged.akb", bytes);
  write("a/b/cut.GLB", "glTF");
  write("typo.json", "{\n \"clipz\": {}}");
  write("level.json", R"({"enemies": 3})");
  write(".hidden/cut.glb", "glTF");
  const Run text = run("animkiln validate .");
  CHECK(text.status == 1);
  CHECK(text.out.empty());
  CHECK(contains(text.err, "damaged.akb: error[damaged-bundle]"));
  CHECK(contains(text.err, "cut.GLB: error["));
  CHECK(contains(text.err, "skipped 1 JSON file"));
  CHECK(contains(text.err, "checked 5 files: 3 errors"));

  const Run json = run("animkiln validate typo.json --json");
  CHECK(json.status == 1);
  CHECK(json.out.starts_with(R"({"diagnostics":[{"severity":"error","code":"unknown-key",)"
                             R"("file":"typo.json","line":2,"column":2,)"));
  CHECK(ok("animkiln validate rig.gltf rig.akb --json").starts_with(R"({"diagnostics":[])"));
}

TEST_CASE_FIXTURE(Project, "validate: a warning fails only with --werror, unless it is allowed") {
  write_rig("twins", {{"rise"}}, "root");
  const std::string json = ok("animkiln validate twins.gltf --json");
  const std::string code = from(json, "\"code\":\"").substr(8);
  CHECK(run("animkiln validate twins.gltf --werror").status == 1);
  ok("animkiln validate twins.gltf --werror --allow " + code.substr(0, code.find('"')));
}

TEST_CASE_FIXTURE(BakedRig, "validate: files are checked as a bake would use them") {
  write("fx/a_part.json",
        R"({"clips": {"dim": {"tracks": [{"target": "glow", "curve": "fade"}]}}})");
  const std::string curves = R"("curves": {"fade": {"keys": [{"time": 0, "value": 1}]}})";
  write("fx/game.json", R"({"include": ["a_part.json"], )" + curves + "}");
  write("curves.json", "{" + curves + "}");
  CHECK(run("animkiln validate fx/a_part.json").status == 1);
  ok("animkiln validate fx");
  ok("animkiln validate fx/a_part.json curves.json");
  ok("animkiln validate fx/game.json curves.json");
}

}  // namespace animkiln::test
