#include <doctest/doctest.h>

#include "cli/baking/names_header.h"
#include "tests/cli/project.h"

namespace animkiln::test {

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

TEST_CASE_FIXTURE(Project, "header: it compiles under any macros, and leaves them as they were") {
  write_rig("SIGINT", {{"EPERM"}, {"walk"}, {"defined"}, {"EOF"}, {"assert"}}, "INT_MAX");
  write("use.cpp", R"(#include <cassert>
    #include <cerrno>
    #include <climits>
    #include <csignal>
    #include <cstdio>
    #define walk 7
    #define clips 8
    #define EOF_ 9
    #define baked )
    #define by_model (
    #include "names.h"
    static_assert(walk == 7 && clips == 8 && EOF_ == 9 && EPERM > 0 && INT_MAX > 0);
    #ifdef models
    #error a macro has appeared
    #endif
    #undef walk
    #undef clips
    #undef EOF_
    #undef baked
    #undef EDOM
    #undef EPERM
    static_assert(baked::EDOM::clips::walk == "walk" && baked::EDOM::clips::EPERM == "EPERM");
    static_assert(baked::EDOM::clips::EOF_ == "EOF" && baked::EDOM::clips::defined == "defined");)");
  ok("animkiln bake SIGINT.gltf -o EDOM.akb --header names.h");
  ok("c++ -std=c++17 -fsyntax-only -Wall -Wextra -Wpedantic -Werror use.cpp");
}

}  // namespace animkiln::test
