#include <doctest/doctest.h>

#include "cli/baking/names_header.h"
#include "tests/cli/project.h"

namespace animkiln::test {
namespace {

struct RigProject : Project {
  RigProject() { write_rig("rig", {{"rise", 1}, {"hop", 0.5F}, {"leap", 2, 3}}); }
};

}  // namespace

TEST_CASE_FIXTURE(RigProject, "bake: a summary goes to standard error, unless it is quiet") {
  const Run plain = run("animkiln bake rig.gltf -o rig.akb");
  CHECK(plain.status == 0);
  CHECK(plain.out.empty());
  CHECK(contains(plain.err, "3 clips"));
  CHECK(contains(plain.err, "largest error"));
  CHECK(plain.err.find_first_of("\r\x1b") == std::string::npos);
  CHECK(run("animkiln bake rig.gltf -o rig.akb --quiet").err.empty());
  CHECK(contains(run("animkiln --verbose bake rig.gltf -o rig.akb").err, "read rig.bin"));
}

TEST_CASE_FIXTURE(RigProject, "bake: a terminal gets a bar and colour, and NO_COLOR is honoured") {
  const auto on_terminal = [&](const std::string& line) {
    return run("unset NO_COLOR; TERM=xterm script -qc '" + line + "' /dev/null").out;
  };
  if (run("script -qc true /dev/null").status != 0) {
    MESSAGE("skipped: util-linux's `script` is needed for a terminal");
    return;
  }
  CHECK(contains(on_terminal("animkiln bake rig.gltf -o rig.akb"), "] 1/3"));
  CHECK(contains(on_terminal("animkiln dump gone.akb"), "\x1b["));
  CHECK(on_terminal("NO_COLOR=1 animkiln dump gone.akb").starts_with("gone.akb: error["));
}

TEST_CASE_FIXTURE(Project, "bake: the bytes depend on neither the folder nor the jobs") {
  write_hero();
  ok("mkdir '[an élan]'; cp hero.* '[an élan]'");
  ok("animkiln bake hero.json -o one.akb --jobs 1");
  ok("animkiln bake \"$PWD/[an élan]/hero.json\" -o many.akb --jobs 5");
  ok("cmp one.akb many.akb; animkiln validate '[an élan]' --werror");
}

TEST_CASE_FIXTURE(RigProject, "bake: a bad number is a usage error") {
  for (const std::string option : {"--scale 0", "--scale -1", "--scale nan", "--scale 1e999",
                                   "--tolerance-mm 0", "--tolerance-mm inf", "--tolerance-mm 1mm",
                                   "--jobs 0", "--jobs 1.5", "--jobs 99999999999"}) {
    const Run refused = run("animkiln bake rig.gltf -o rig.akb " + option);
    CHECK_MESSAGE(refused.status == 2, option);
    CHECK(contains(refused.err, option.substr(0, option.find(' '))));
  }
  CHECK(run("animkiln bake rig.gltf").status == 2);
  CHECK(contains(run("animkiln bkae").err, "did you mean \"bake\""));
}

TEST_CASE_FIXTURE(RigProject, "bake: no input is overwritten, by any of its names") {
  const std::string before = read("rig.gltf") + read("rig.bin");
  ok("ln -s rig.bin link.akb");
  for (const std::string outputs : {"-o rig.gltf", "-o ./rig.bin", "-o link.akb", "-o other.glb",
                                    "-o a.akb --header rig.bin", "-o a.akb --depfile a.akb"}) {
    CHECK_MESSAGE(run("animkiln bake rig.gltf " + outputs).status == 2, outputs);
  }
  CHECK(read("rig.gltf") + read("rig.bin") == before);
}

TEST_CASE_FIXTURE(RigProject, "bake: bad input has status 1, is named, and leaves the old bundle") {
  ok("animkiln bake rig.gltf -o rig.akb; cp rig.akb old.akb");
  ok(": > empty.glb; head -c 99 rig.gltf > cut.gltf; echo text > notes.txt; mkdir folder.fbx");
  for (const std::string input :
       {"gone.glb", "empty.glb", "cut.gltf", "notes.txt", "old.akb", "folder.fbx"}) {
    const Run refused = run("animkiln bake " + input + " -o rig.akb");
    CHECK(refused.status == 1);
    CHECK_MESSAGE(refused.err.starts_with(input + ':'), refused.err);
  }
  ok("cmp rig.akb old.akb");
}

TEST_CASE_FIXTURE(RigProject, "bake: models need names of their own, and --animations needs one") {
  write_rig("other/rig", {{"fall"}});
  write_rig("second", {{"fall"}});
  const Run clash = run("animkiln bake rig.gltf other/rig.gltf -o out.akb");
  CHECK(clash.status == 1);
  CHECK(contains(clash.err, R"("rig.gltf" and "other/rig.gltf")"));
  ok("animkiln bake rig.gltf ./rig.gltf -o out.akb");
  CHECK(
      contains(run("animkiln bake rig.gltf second.gltf -o out.akb --animations other/rig.gltf").err,
               "needs-one-model"));
  ok("animkiln bake rig.gltf --animations 'sec*.gltf' -o out.akb");
  ok("animkiln sample out.akb --clip second --time 0");
}

TEST_CASE_FIXTURE(RigProject, "bake: an unmet tolerance warns, which can be forbidden or allowed") {
  // No float near 1 m can hold a millionth of a micrometre.
  const std::string line = "animkiln bake rig.gltf -o rig.akb --tolerance-mm 1e-9";
  CHECK(run(line + " --werror").status == 1);
  CHECK(run("test -e rig.akb").status == 1);
  const Run warned = run(line);
  CHECK(warned.status == 0);
  CHECK(contains(warned.err, "warning[tolerance-not-met]: the error reached is"));
  CHECK(!contains(ok(line + " --werror --allow tolerance-not-met 2>&1"), "warning"));
}

TEST_CASE_FIXTURE(RigProject, "bake: a buffer from outside the project needs a flag") {
  ok("mkdir game; sed 's,rig.bin,../rig.bin,' rig.gltf > game/rig.gltf");
  const Run refused = run("cd game; animkiln bake rig.gltf -o rig.akb --allow outside-project");
  CHECK(refused.status == 1);
  CHECK(contains(refused.err, "--allow-outside"));
  ok("cd game; animkiln bake rig.gltf -o rig.akb --allow-outside");
}

TEST_CASE_FIXTURE(Project, "bake: a write that fails leaves the old bundle, and no litter") {
  write_hero();
  write("hero.akb", "old");
  const Run cramped = run("ulimit -f 4; animkiln bake hero.glb -o hero.akb");
  CHECK(cramped.status == 1);
  CHECK(contains(cramped.err, "hero.akb: cannot be written"));
  CHECK(read("hero.akb") == "old");
  CHECK(ok("ls -A") == "hero.akb\nhero.glb\nhero.json\n");
  write("empty.json", "{}");
  CHECK(contains(run("animkiln bake empty.json -o gone/a.akb").err, "folder does not exist"));
}

TEST_CASE_FIXTURE(RigProject, "bake: an output that is a link or a pipe stays one") {
  ok("animkiln bake rig.gltf -o rig.akb; touch real.akb; ln -s real.akb link.akb");
  ok("animkiln bake rig.gltf -o link.akb; test -L link.akb; cmp real.akb rig.akb");
  ok("mkfifo pipe; cat pipe > piped.akb & animkiln bake rig.gltf -o pipe; wait");
  ok("test -p pipe; cmp piped.akb rig.akb");
}

TEST_CASE_FIXTURE(RigProject,
                  "cache: only what changed is compressed, to the bytes of a cold bake") {
  const auto bake = [&](const std::string& options) {
    std::string log = ok("animkiln bake rig.gltf -o warm.akb --cache a/cache 2>&1 " + options);
    ok("animkiln bake rig.gltf -o cold.akb " + options + "; cmp cold.akb warm.akb");
    return log;
  };
  CHECK(!contains(bake(""), "from the cache"));
  CHECK(contains(bake(""), "3 from the cache"));

  SUBCASE("a changed clip") {
    write_rig("rig", {{"rise", 1}, {"hop", 0.501F}, {"leap", 2, 3}});
    CHECK(contains(bake(""), "2 from the cache"));
  }
  SUBCASE("other settings") {
    for (const char* options : {"--exact", "--tolerance-mm 1", "--scale 2"}) {
      CHECK(!contains(bake(options), "from the cache"));
    }
  }
  SUBCASE("entries that are changed, swapped and cut off") {
    ok("set -- a/cache/*; cp $1 $2; truncate -s 20 $3; printf XX | dd of=$1 seek=9 bs=1 "
       "conv=notrunc");
    CHECK(!contains(bake(""), "from the cache"));
    CHECK(contains(bake(""), "3 from the cache"));
  }
}

TEST_CASE_FIXTURE(RigProject, "cache: bakes share it at once, and do without one that fails") {
  ok("for n in 1 2 3 4; do animkiln bake rig.gltf -o $n.akb --cache cache --werror & done; wait");
  const Run uncached = run("animkiln bake rig.gltf -o 0.akb --cache rig.bin");
  CHECK(uncached.status == 0);
  CHECK(contains(uncached.err, "warning[cache-not-written]"));
  ok("for n in 1 2 3 4; do cmp 0.akb $n.akb; done");
  CHECK(ok("ls -A cache | wc -l") == "3\n");
}

TEST_CASE_FIXTURE(Project, "bake: an include does not widen the project") {
  write_rig("game/art/rig", {{"rise"}});
  ok("mv game/art/rig.bin rig.bin; sed -i 's|rig.bin|../../rig.bin|' game/art/rig.gltf");
  write("package.json", "{}");
  const std::string models = R"("models": {"rig": {"file": "art/rig.gltf"}})";
  write("game/game.json", R"({"include": "../package.json", )" + models + '}');
  CHECK(contains(run("cd game; animkiln bake game.json -o a.akb").err, "outside-project"));
  ok("cd game; animkiln bake game.json ../package.json -o a.akb");
}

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

TEST_CASE("header: names become identifiers") {
  CHECK(cli::to_identifier("Walking_A") == "Walking_A");
  CHECK(cli::to_identifier("Armature|Walk.001") == "Armature_Walk_001");
  CHECK(cli::to_identifier("2H  Slash") == "_2H_Slash");
  CHECK(cli::to_identifier("__Root") == "Root");
  CHECK(cli::to_identifier("switch") == "switch_");
  CHECK(cli::to_identifier("é") == "xc3xa9");
  CHECK(cli::to_identifier("?") == "unnamed");
}

TEST_CASE_FIXTURE(Project,
                  "header: it compiles with any names, and is rewritten only for new ones") {
  write_rig("rig", {{"a b"}, {"a_b"}, {"a.b"}, {"new"}, {"é1\\\"\\\\"}});
  write("game.json", R"({
    "models": {"rig": {"file": "rig.gltf", "clips": {"new": {"events": [{"time": 0, "name": "step"}]}}}},
    "blends": {"move": {"space1d": {"parameter": "speed", "clips": [{"clip": "new", "at": 0}]}}}})");
  const std::string bake = "animkiln bake game.json -o game.akb --header names.h";
  write("use.cpp", R"(#include "names.h"
    using namespace baked::game;
    static_assert(models::rig == "rig" && joints::tip == "tip" && events::step == "step");
    static_assert(blends::move == "move" && parameters::speed == "speed");
    static_assert(clips::a_b == "a_b" && by_model::rig::clips::new_ == "new");
    static_assert(clips::xc3xa91_ == "é1\"\\");)");
  ok(bake + "; c++ -std=c++17 -fsyntax-only -Wall -Werror use.cpp");
  CHECK(contains(read("names.h"), "\"a b\""));
  CHECK(contains(read("names.h"), "\"a.b\""));
  ok("touch -t 200001010000 names.h; " + bake + " --scale 2; test names.h -ot use.cpp");
}

TEST_CASE_FIXTURE(RigProject, "watch: each save is baked, and a bad one leaves the last bundle") {
  write_rig("next", {{"fall"}});
  write("game.json", R"({"include": ["parts/*.json"], "models": {"rig": {"file": "rig.gltf"}}})");
  write("parts/first.json", "{}");
  write("late.json", R"({"flipbooks": {"coin": {"columns": 2, "rows": 1}}})");
  ok(R"(
    eventually() {
      for try in $(seq 600); do if eval "$1"; then return; fi; sleep 0.1; done
      echo "never: $1" >&2; cat log >&2; exit 1
    }
    mkdir tmp; TMPDIR=tmp animkiln bake game.json -o game.akb --watch 2>log &
    watcher=$!; trap 'kill $watcher' EXIT
    eventually 'grep -q watching log'
    cp game.akb first.akb; echo '{' > parts/first.json
    eventually 'grep -q "first.json:.*error" log'
    cmp game.akb first.akb
    echo '{}' > parts/first.json; mv next.gltf rig.gltf
    eventually 'animkiln dump game.akb | grep -q fall'
    mv late.json parts
    eventually 'animkiln dump game.akb | grep -q coin'
    trap - EXIT; kill $watcher; wait $watcher; rmdir tmp)");
}

}  // namespace animkiln::test
