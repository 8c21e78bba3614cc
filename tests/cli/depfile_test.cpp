#include <doctest/doctest.h>

#include <filesystem>

#include "tests/cli/project.h"

namespace animkiln::test {

namespace {

/// Bakes a folder of definitions, and asks the real tools whether they would bake again.
struct BuiltProject : Project {
  /// Returns whether the bake warned.
  bool bake(const std::string& input) {
    write("Makefile", "out.akb:\n\tfalse\ninclude out.d\n");
    write("build.ninja",
          "rule bake\n command = false\n depfile = out.d\n generator = 1\nbuild out.akb: bake\n");
    const Run baked = run_animkiln(
        {"bake", path(input), "-o", "out.akb", "--depfile", "out.d", "--quiet"}, path());
    REQUIRE_MESSAGE(baked.status == 0, baked.err);
    return !baked.err.empty();
  }

  void touch(const std::string& file) const {
    last_write_time(std::filesystem::path(path(file)),
                    std::filesystem::file_time_type::clock::now() + std::chrono::hours(1));
  }

  /// 0 if up to date, 1 if not, and 2 for a rule that cannot be read.
  int make() const { return run("make -q out.akb").status; }
  int ninja() const {
    const Run asked = run("ninja -n");
    return asked.status != 0 ? 2 : contains(asked.out, "no work to do") ? 0 : 1;
  }
};

}  // namespace

TEST_CASE_FIXTURE(RigProject, "depfile: includes, buffers, glob matches and their folder") {
  write_rig("my moves/$5 kick", {{"take"}});
  write("game.json", R"({"include": ["rig.json"]})");
  write("rig.json",
        R"({"models": {"rig": {"file": "rig.gltf", "animations": ["my moves/*.gltf"]}}})");
  ok("animkiln bake game.json -o game.akb --depfile game.d");
  const std::string rule = read("game.d");
  CHECK(rule.starts_with("game.akb:"));
  for (const std::string name : {"game.json", "rig.json", "rig.gltf", "rig.bin", "my\\ moves",
                                 "my\\ moves/$$5\\ kick.gltf", "my\\ moves/$$5\\ kick.bin"}) {
    CHECK_MESSAGE(contains(rule, '/' + name + ":\n"), name);
  }

  write("Makefile", "game.akb:\n\tfalse\ninclude game.d\n");
  CHECK(run("make -q").status == 0);
  CHECK(run("sleep 0.05; touch 'my moves/new.gltf'; make -q").status == 1);
}

TEST_CASE_FIXTURE(RigProject, "depfile: a path that no rule can name is never up to date") {
  write("Makefile", "rig.akb:\n\tfalse\ninclude rig.d\n");
  for (const std::string name : {"Armature|Walk", "a:b", "a;b"}) {
    write(name + ".json", "{}");
    const Run baked = run("animkiln bake rig.gltf '" + name + ".json' -o rig.akb --depfile rig.d");
    CHECK(baked.status == 0);
    CHECK(contains(baked.err, name));
    CHECK(run("make -q").status == 1);  // A rule that Make cannot read gives 2.
  }
}

TEST_CASE_FIXTURE(Project, "depfile: a folder where a glob's plain part may appear is listed") {
  write("game.json", R"({"include": ["levels/*/fx.json"]})");
  write("levels/one/fx.json", "{}");
  write("levels/two/notes.txt", "");
  ok("animkiln bake game.json -o game.akb --depfile game.d");
  CHECK(contains(read("game.d"), "/levels/two:\n"));
}

TEST_CASE("depfile: Make and Ninja see a change, whatever the path holds") {
  const bool has_ninja = run_shell("ninja --version").status == 0;
  std::vector<std::string> marks{"+=", ":=", " =", "(a)", "[a]", "\\ ", "\\#", "\\=", "$(", "é"};
  for (const char c : std::string_view(" !\"#$%&'()*+,-:;<=>?@[\\]^`{|}~\t\r\n")) {
    marks.emplace_back(1, c);
  }
  for (const std::string& mark : marks) {
    for (const std::string& input :
         {mark + "a.json", ('a' + mark + "/a").append(mark + "a.json")}) {
      CAPTURE(input);
      BuiltProject project;
      project.write(input, "{}");
      const bool warned = project.bake(input);
      CHECK(warned ==
            (mark.find_first_of(":;|\t\r\n") != mark.npos || (mark[0] == '\\' && mark.size() > 1)));
      CHECK(project.make() == (warned ? 1 : 0));
      if (has_ninja && mark.find_first_of("'\"&*?<>^`") == mark.npos) {
        CHECK(project.ninja() == (warned ? 1 : 0));
      }
      project.touch(input);
      CHECK(project.make() == 1);
      if (has_ninja) CHECK(project.ninja() == 1);
    }
  }
}

TEST_CASE("depfile: a glob's folder may end in anything") {
  for (const std::string folder : {"moves (old)", "moves ", "moves&", "a=b"}) {
    CAPTURE(folder);
    BuiltProject project;
    project.write(folder + "/a.json", "{}");
    project.write("z.json", R"({"include": [")" + folder + R"(/*.json"]})");
    CHECK(!project.bake("z.json"));
    CHECK(project.make() == 0);
    project.touch(folder);
    CHECK(project.make() == 1);
  }
}

TEST_CASE_FIXTURE(BuiltProject, "depfile: Make does not watch another file that brackets match") {
  write("take[1].json", "{}");
  write("take1.json", "{}");
  CHECK(bake("take[1].json"));
  touch("take[1].json");
  CHECK(make() == 1);
}

TEST_CASE("depfile: Make finds the rule of a bundle with an odd name") {
  const std::pair<std::string, std::string> spellings[] = {{"a=b.akb", "$(strip a=b.akb)"},
                                                           {"a%b.akb", "a%b.akb"},
                                                           {"ab:c.akb", "ab\\:c.akb"},
                                                           {"a b#$.akb", "a\\ b\\#$$.akb"}};
  for (const auto& [bundle, in_make] : spellings) {
    BuiltProject project;
    project.write("a.json", "{}");
    project.write("Makefile",
                  "all: " + in_make +
                      "\n%.akb:\n\tanimkiln bake a.json -o '$@' --depfile out.d\n-include out.d\n");
    project.ok("make");
    CHECK(!project.read(bundle).empty());
    project.ok("make -q");
    project.touch("a.json");
    CHECK_MESSAGE(project.run("make -q").status == 1, in_make);
  }
}

}  // namespace animkiln::test
