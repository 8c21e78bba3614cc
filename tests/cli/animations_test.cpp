// Clips from other files: their names, and the keys of an `animations` entry.
#include <animkiln/bundle.h>

#include "tests/cli/project.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

struct Library : Project {
  Library() { write_rig("rig", {{"own"}}); }

  Run bake(const std::string& settings) const {
    write("game.json", R"({"models": {"rig": {"file": "rig.gltf", )" + settings + "}}}");
    return run("animkiln bake game.json -o game.akb");
  }

  std::string clips_with(const std::string& settings) const {
    const Run baked = bake(settings);
    REQUIRE_MESSAGE(baked.status == 0, baked.err);
    std::string names;
    for (const Asset& clip : must(Bundle::open(path("game.akb"))).assets(Clip::asset_kind)) {
      if (clip.name() == "own") continue;
      names.append(names.empty() ? "" : " ").append(clip.name());
    }
    return names;
  }
};

TEST_CASE_FIXTURE(Library, "animations: a Mixamo take has its file's name, beside a repeated one") {
  write_rig("walk", {{"Take 001", 3}, {"mixamo.com", 1}});
  write_rig("run", {{"Take 001", 3}, {"mixamo.com", 2}});
  CHECK(clips_with(R"("animations": ["walk.gltf", "run.gltf"])") == "Take 001 run walk");
}

TEST_CASE_FIXTURE(Library, "animations: a clash names both files, and there are three ways out") {
  write_rig("a", {{"idle", 1}, {"hop", 2}});
  write_rig("b", {{"idle", 3}, {"leap", 4}});
  const Run clash = bake(R"("animations": ["a.gltf", "b.gltf"])");
  CHECK(clash.status == 1);
  CHECK(contains(clash.err, "a.gltf and b.gltf both give a clip named \"idle\""));

  CHECK(clips_with(R"("animations": ["a.gltf", "b.gltf"], "skip_clips": "idle")") == "hop leap");
  CHECK(clips_with(R"("animations": ["a.gltf", {"file": "b.gltf", "prefix": "b_"}])") ==
        "b_idle b_leap hop idle");
  CHECK(clips_with(R"("animations": ["a.gltf", {"file": "b.gltf", "only": "l*"}])") ==
        "hop idle leap");
}

TEST_CASE_FIXTURE(Library, "animations: `each` holds for an entry's clips, unless one says else") {
  write_rig("a", {{"idle", 1}, {"hop", 2}});
  clips_with(R"("animations": {"file": "a.gltf", "scale": 0.5, "each": {"loop": "ping_pong"}},
                "clips": {"hop": {"loop": "once"}})");
  const Bundle bundle = must(Bundle::open(path("game.akb")));
  CHECK(must(bundle.clip("idle")).loop() == LoopMode::ping_pong);
  CHECK(must(bundle.clip("hop")).loop() == LoopMode::once);
  const std::string pose = ok("animkiln sample game.akb --clip hop --time 1");
  CHECK(numbers_after(from(pose, "\"root\""), "position").at(1) ==
        doctest::Approx(1).epsilon(1e-3));
}

TEST_CASE_FIXTURE(Library, "animations: a file without any, and a take that is not there") {
  write("still.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"name": "root"}],
                          "skins": [{"joints": [0]}]})");
  CHECK(contains(bake(R"("animations": "still.gltf")").err, "warning[no-animation]"));
  write_rig("a", {{"idle", 1}, {"hop", 2}});
  CHECK(contains(bake(R"("animations": {"file": "a.gltf", "only": "idel"})").err, "\"idle\"?"));
}

TEST_CASE_FIXTURE(Library, "shared rigs: models that differ in mesh nodes store a clip once") {
  write_hero();
  ok("cp hero.glb twin.glb && animkiln bake hero.glb -o one.akb --share-rigs");
  ok("animkiln bake hero.glb twin.glb -o two.akb --share-rigs");
  const Bundle one = must(Bundle::open(path("one.akb"))), two = must(Bundle::open(path("two.akb")));
  CHECK(two.assets(Clip::asset_kind).size() == one.assets(Clip::asset_kind).size());
  const Model twin = must(two.model("twin"));
  CHECK(must(twin.clip("walk")).fits(twin));
  CHECK(must(one.clip("walk")).fits(twin));

  // The skin is where it is without sharing.
  ok("animkiln bake hero.glb -o plain.akb");
  const std::string options = " --clip run --time 0.3 --skin-bounds";
  const std::string shared = ok("animkiln sample two.akb --model twin" + options);
  const std::string plain = ok("animkiln sample plain.akb" + options);
  for (const char* corner : {"min", "max"}) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      CHECK(std::abs(numbers_after(shared, corner).at(axis) -
                     numbers_after(plain, corner).at(axis)) < 2e-3);
    }
  }
}

}  // namespace
}  // namespace animkiln::test
