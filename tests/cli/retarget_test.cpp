// The hero's clips on the goblin, and the clean-up of clips, through the commands.
#include <animkiln/bundle.h>

#include <cmath>

#include "tests/cli/project.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

using doctest::Approx;

struct Cast : Project {
  Cast() {
    write_hero();
    write("goblin.glb", read_file(source_path("samples/assets/goblin.glb")));
  }

  void define(const std::string& file, const std::string& settings) const {
    write("game.json", R"({"models": {"actor": {"file": ")" + file + "\", " + settings + "}}}");
  }

  Vec3 where(const std::string& clip, const std::string& joint, double time) const {
    const std::string pose =
        ok("animkiln sample game.akb --clip " + clip + " --time " + std::to_string(time));
    const std::vector<double> p = numbers_after(from(pose, '"' + joint + '"'), "position");
    return {static_cast<float>(p.at(0)), static_cast<float>(p.at(1)), static_cast<float>(p.at(2))};
  }
};

const std::string walk_of_the_hero =
    R"("animations": {"file": "hero.glb", "retarget": true, "only": "walk"})";

TEST_CASE_FIXTURE(Cast, "retarget: without it, another rig's clips are an error that offers it") {
  const Run baked = run("animkiln bake goblin.glb --animations hero.glb -o game.akb");
  CHECK(baked.status == 1);
  CHECK(contains(baked.err, "--retarget"));
  CHECK(contains(ok("animkiln new model goblin.glb --animations hero.glb"), "\"retarget\": true"));
  ok("cp hero.glb moves.glb");
  CHECK_FALSE(contains(ok("animkiln new model hero.glb --animations moves.glb"), "retarget"));
}

TEST_CASE_FIXTURE(
    Cast, "contacts: a clip whose feet never rest is a warning, and one that stands is not") {
  define(
      "hero.glb",
      R"("clips": {"idle": {"contacts": true}, "leap": {"from": "run", "range": [0.24, 0.34], "contacts": true}})");
  const Run baked = run("animkiln bake game.json -o game.akb");
  CHECK(contains(baked.err, R"(warning[no-contacts]: "leap")"));
  CHECK_FALSE(contains(baked.err, R"("idle" gets no)"));
}

TEST_CASE_FIXTURE(Cast, "retarget: the bytes repeat, with the cache too, and the depfile knows") {
  define("goblin.glb", walk_of_the_hero);
  ok("animkiln bake game.json -o a.akb --werror --jobs 1 --depfile a.d");
  ok("animkiln bake game.json -o b.akb --cache cache && animkiln bake game.json -o c.akb --cache "
     "cache");
  CHECK(read("a.akb") == read("b.akb"));
  CHECK(read("a.akb") == read("c.akb"));
  CHECK(contains(read("a.d"), "hero.glb"));
}

TEST_CASE_FIXTURE(Cast, "retarget: a rig that is no humanoid is told which role is missing") {
  write_rig("stick", {{"rise", 1}});
  const Run baked = run("animkiln bake goblin.glb --animations stick.gltf --retarget -o game.akb");
  CHECK(baked.status == 1);
  CHECK(contains(baked.err, "stick.gltf: error[not-humanoid]"));
  CHECK(contains(baked.err, "hips"));
}

TEST_CASE_FIXTURE(Cast,
                  "retarget: creatures whose joints have the same names need only an empty map") {
  write_rig("worm", {{"own", 1}});
  write_rig("snake", {{"rise", 1}});
  define("worm.gltf", R"("animations": {"file": "snake.gltf", "retarget": true, "map": {}})");
  ok("animkiln bake game.json -o game.akb");
  CHECK(where("snake", "root", 1) == near(where("own", "root", 1), 1e-3F));
}

TEST_CASE_FIXTURE(Cast, "new model: a take that comes back to its start still gets root motion") {
  write("takes.glb", read_file(source_path("samples/assets/hero_takes.glb")));
  CHECK(contains(ok("animkiln new model takes.glb"),
                 R"("roam_setting_off": { "loop": "once", "root_motion": { "joint": "root")"));
}

TEST_CASE_FIXTURE(Cast, "retarget: preview draws the source beside the result") {
  define("goblin.glb", walk_of_the_hero);
  ok("animkiln bake game.json -o game.akb");
  const std::string preview = "animkiln preview game.akb --clip walk --size 64x48 --duration 0.1 ";
  ok(preview + "--source hero.glb -o both.gif");
  CHECK(static_cast<unsigned char>(read("both.gif").at(6)) == 128);  // A GIF's width.
  CHECK(run(preview + "--source hero.glb --source-clip nope -o x.gif").status == 1);
}

TEST_CASE_FIXTURE(Cast, "dump: a humanoid's roles, and no stride speed for a clip that travels") {
  define("hero.glb", R"("skip_clips": "*", "clips": {"walk": {}})");
  const std::string dump =
      ok("animkiln bake game.json -o game.akb && animkiln dump game.akb --json");
  CHECK(contains(from(dump, "\"roles\""), R"("leftLowerLeg":"shin_l")"));
  CHECK_FALSE(contains(dump, "stride_speed"));
}

TEST_CASE_FIXTURE(Cast, "contacts: a walk cycle gets one footstep for each foot, an idle none") {
  define("hero.glb", R"("skip_clips": "*", "clips": {"idle": {"loop": true, "contacts": true},
    "walk": {"loop": true, "contacts": true, "root_motion": {"joint": "root"}}})");
  ok("animkiln bake game.json -o game.akb --werror");
  const std::string dump = ok("animkiln dump game.akb --json");
  CHECK_FALSE(contains(dump.substr(0, dump.find("\"walk\"")), "footstep"));
  const Clip walk = must(must(Bundle::open(path("game.akb"))).clip("walk"));
  REQUIRE(walk.event_count() == 2);
  CHECK(walk.event(0).name != walk.event(1).name);
  CHECK(walk.event(1).time - walk.event(0).time == Approx(0.5).epsilon(0.03));
}

TEST_CASE_FIXTURE(Cast, "mirror: joints, root motion and events change sides, and twice is none") {
  define("hero.glb", R"("skip_clips": "*", "clips": {
    "strafe_left": {"root_motion": {"joint": "root"}, "events": [{"time": 0, "name": "step_left"}]},
    "other": {"from": "strafe_left", "mirror": true}, "back": {"from": "other", "mirror": true}})");
  ok("animkiln bake game.json -o game.akb");
  const Vec3 toe = where("strafe_left", "toe_l", 0.3);
  CHECK(where("other", "toe_r", 0.3) == near(Vec3{-toe.x, toe.y, toe.z}, 1e-3F));
  CHECK(where("back", "toe_l", 0.3) == near(toe, 5e-4F));
  const Clip other = must(must(Bundle::open(path("game.akb"))).clip("other"));
  CHECK(other.root_motion(0.5).translation == near(Vec3{-0.5F, 0, 0}, 1e-3F));
  CHECK(other.event(0).name == "step_right");
}

TEST_CASE_FIXTURE(Cast, "new model: what it proposes bakes clean, and a straight run stays so") {
  write("game.json", ok("animkiln new model hero.glb"));
  ok("animkiln bake game.json -o game.akb --werror");
  const Clip run = must(must(Bundle::open(path("game.akb"))).clip("run"));
  CHECK(run.root_motion(run.duration()).yaw == 0);
  CHECK(run.root_motion(run.duration()).translation.z / run.duration() ==
        Approx(3.6).epsilon(0.01));
}

}  // namespace
}  // namespace animkiln::test
