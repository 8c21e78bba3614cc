#include <string>

#include "tests/cli/project.h"

namespace animkiln::test {
namespace {

struct Limits : Project {
  /// "j0" and a straight chain of bones below it.
  void write_chain(int bones, const std::string& root = "j0") const {
    std::string text = "HIERARCHY ROOT " + root + " { OFFSET 0 0 0 CHANNELS 1 Xposition\n";
    for (int i = 1; i <= bones; ++i)
      text += "JOINT j" + std::to_string(i) + " { OFFSET 0 0.02 0 CHANNELS 0\n";
    for (int i = 0; i <= bones; ++i) text += "}\n";
    write("chain.bvh", text + "MOTION\nFrames: 2\nFrame Time: 0.1\n0\n0.1\n");
  }

  /// Items of JSON, with each '@' made the item's number.
  static std::string repeated(const std::string& item, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) {
      text += i > 0 ? "," : "";
      for (const char letter : item)
        text += letter == '@' ? std::to_string(i) : std::string(1, letter);
    }
    return text;
  }

  void check_limit(int limit, const auto& definitions_with) const {
    write("game.json", definitions_with(limit));
    ok("animkiln bake game.json -o game.akb && animkiln play game.akb --scene main --dt 0.1 "
       "--frames 3");
    write("game.json", definitions_with(limit + 1));
    const Run past = run("animkiln bake game.json -o game.akb");
    CHECK(past.status == 1);
    CHECK_MESSAGE(contains(past.err, "error[limit]"), past.err);
    CHECK(contains(past.err, "game.json"));
  }
};

TEST_CASE_FIXTURE(Limits, "limits: a chain of 64 bones") {
  write_chain(65);
  check_limit(64, [](int bones) {
    return R"({"models": {"m": {"file": "chain.bvh"}}, "scenes": {"main": {"entities": [{"name": "e", "model": "m",
      "ik": [{"chain": ["j0", "j)" +
           std::to_string(bones) + R"("], "target": [0.5, 0.5, 0]}]}]}}})";
  });
}

TEST_CASE_FIXTURE(Limits, "limits: 4,096 colliders") {
  write_chain(2);
  check_limit(4096, [](int count) {
    return R"({"models": {"m": {"file": "chain.bvh", "springs": {"joint": "j1", "colliders": [)" +
           repeated(R"({"joint": "j0", "offset": [1, 0, @], "radius": 0.1})", count) +
           R"(]}}}, "scenes": {"main": {"entities": [{"name": "e", "model": "m"}]}}})";
  });
}

TEST_CASE_FIXTURE(Limits, "limits: a matcher's 32 tags") {
  write_hero();
  check_limit(32, [](int count) {
    return R"({"include": "hero.json", "matchers": {"roam": {"clips": "walk", "tags": {)" +
           repeated(R"("t@": "walk")", count) +
           R"(}}}, "scenes": {"main": {"entities": [{"name": "e", "model": "hero", "play": "roam"}]}}})";
  });
}

TEST_CASE_FIXTURE(Limits, "limits: a BVH joint's name of 1,024 bytes") {
  write_chain(1, std::string(1024, 'a'));
  CHECK(run("animkiln bake chain.bvh -o chain.akb").status == 0);
  write_chain(1, std::string(1025, 'a'));
  CHECK(contains(run("animkiln bake chain.bvh -o chain.akb").err, "limit of 1024 bytes"));
}

}  // namespace
}  // namespace animkiln::test
