#include <doctest/doctest.h>

#include <csignal>

#include "tests/cli/project.h"

namespace animkiln::test {

TEST_CASE_FIXTURE(RigProject, "bake: the codec is a clip's, else its model's, else the command's") {
  write("game.json", R"({"models": {"rig": {"file": "rig.gltf", "lods": {"far": "t*"},
                         "clips": {"hop": {"codec": "compact"}}}}})");
  const std::string dump = ok(
      "animkiln bake game.json --codec fast --shell mesh -o a.akb && animkiln dump a.akb --json");
  CHECK(from(from(dump, R"("name":"hop")"), "\"codec\"").starts_with(R"("codec":"compact")"));
  CHECK(from(from(dump, R"("name":"rise")"), "\"codec\"").starts_with(R"("codec":"fast")"));
  CHECK(contains(dump, R"("lods":["far"])"));
  CHECK(numbers_after(dump, "any_time_error_mm").at(0) <= 0.1);
  CHECK(run("animkiln bake game.json --codec quick -o a.akb").status == 2);
  CHECK(run("animkiln bake game.json --shell skin -o a.akb").status == 2);
}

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

TEST_CASE_FIXTURE(RigProject, "bake: an output that cannot be written is found before any work") {
  ok("mkdir folder locked; chmod 555 locked");
  std::vector<std::string> paths{"gone/a", "rig.bin/a", "folder", "gone/", std::string(300, 'a')};
  if (run("touch locked/a").status != 0) paths.emplace_back("locked/a");  // Root may write there.
  const std::string before = ok("ls -A");
  for (const std::string& path : paths) {
    for (const std::string option : {"-o ", "-o a.akb --depfile ", "-o a.akb --header "}) {
      const Run refused = run(("animkiln bake rig.gltf --verbose " + option).append(path));
      INFO(option, path, ": ", refused.err);
      CHECK(refused.status == 1);
      CHECK(contains(refused.err, path + ": cannot be written"));
      CHECK(!contains(refused.err, "compressed"));
    }
  }
  CHECK(ok("ls -A") == before);
}

TEST_CASE_FIXTURE(RigProject, "bake: the checks' warnings come before compression, and once") {
  const std::string log = ok("animkiln bake rig.gltf -o rig.akb --scale 100 --verbose 2>&1");
  REQUIRE(contains(log, "compressed"));
  CHECK(log.find("suspicious-scale") < log.find("compressed"));
  CHECK(log.find("suspicious-scale") == log.rfind("suspicious-scale"));
}

TEST_CASE_FIXTURE(RigProject, "bake: --allow warns of an unknown code, which fails nothing") {
  for (const std::string command : {"bake -o rig.akb", "validate", "validate --json"}) {
    const std::string line = "animkiln " + command + " rig.gltf --quiet --werror --allow pop";
    CHECK(run(line).err.empty());
    const Run warned = run(line + " --allow loop-saem");
    CHECK(warned.status == 0);
    CHECK(contains(warned.err, R"(warning: --allow: unknown code "loop-saem")"));
    CHECK(contains(warned.err, R"(did you mean "loop-seam")"));
  }
}

// The preloaded library signals the program while a temporary file is waiting for its name.
TEST_CASE_FIXTURE(RigProject, "bake: an interrupt in the middle of a write leaves no litter") {
  write("hook.cpp", R"(#include <fcntl.h>
    #include <signal.h>
    #include <stdlib.h>
    #include <unistd.h>
    extern "C" int renameat(int, const char*, int, const char*);
    extern "C" int rename(const char* from, const char* to) {
      kill(getpid(), atoi(getenv("SIGNAL")));
      usleep(20000);
      return renameat(AT_FDCWD, from, AT_FDCWD, to);
    })");
  ok("c++ -shared -fPIC hook.cpp -o hook.so; animkiln bake rig.gltf -o rig.akb");
  const auto interrupted = [&](const std::string& handling, int signal, const std::string& line) {
    const Run ended =
        run("ASAN_OPTIONS=verify_asan_link_order=0 env --" + handling +
            "-signal LD_PRELOAD=./hook.so SIGNAL=" + std::to_string(signal) + " animkiln " + line);
    CHECK_MESSAGE(ok("find . -name '*.tmp'").empty(), line);
    return ended.status;
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    for (const std::string line :
         {"bake rig.gltf -o a.akb", "bake rig.gltf -o a.akb --cache cache --jobs 3",
          "preview rig.akb --clip hop --size 16 -o a.png"}) {
      CHECK(interrupted("default", signal, line) == 128 + signal);
      ok("rm -rf cache");
    }
    CHECK(interrupted("default", signal, "bake rig.gltf -o a.akb --watch") == 0);
  }
  CHECK(interrupted("ignore", SIGHUP, "bake rig.gltf -o b.akb --depfile b.d") == 0);
  ok("cmp b.akb rig.akb");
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

}  // namespace animkiln::test
