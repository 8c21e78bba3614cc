#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/properties.h>
#include <animkiln/scene.h>

#include "tests/runtime/whole_world/everything.h"
#include "tests/support/near.h"

#if defined(__linux__)
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#endif

namespace animkiln::test {
namespace {

template <class T>
void check_names(const Result<T>& result, std::initializer_list<std::string_view> names) {
  INFO(result.error().message);
  for (const std::string_view name : names) {
    CHECK(result.error().message.find(std::string("\"").append(name).append("\"")) !=
          std::string::npos);
  }
}

struct Cast {
  Bundle bundle = everything();
  World world;
  Entity hero = spawn_model(world, must(bundle.model("rig")));
  Entity prop = world.create();
};

TEST_CASE_FIXTURE(Cast, "errors: each names the joint, mask, property, role or asset") {
  const ParticleEffect puff = must(bundle.find<ParticleEffect>("puff"));
  const Trail ribbon = must(bundle.find<Trail>("ribbon"));
  const Clip walk = must(bundle.clip("walk"));
  Animator animator = world.get<Animator>(hero);

  check_names(attach(world, prop, hero, std::string("hnad")), {"rig", "hnad", "hand"});
  check_names(attach(world, hero, prop, "hand"), {"hand"});
  check_names(start_emitter(world, hero, puff, {.joint = "tail"}), {"rig", "tail", "puff"});
  check_names(burst(world, prop, puff, {.joint = "hand"}), {"hand", "puff"});
  check_names(burst(world, Entity{}, puff), {"puff"});
  check_names(burst_at(world, {{NAN, 0, 0}}, puff), {"puff"});
  check_names(start_trail(world, hero, ribbon, {{"tail"}}), {"rig", "tail", "ribbon"});
  check_names(add_ik(world, hero, IkGoal::two_bone({"hip", "kneee", "foot"}, {}, {})),
              {"rig", "kneee", "knee"});
  check_names(add_ik(world, hero, IkGoal::look_at("head", {}, -1)), {"rig", "head"});
  check_names(add_ik(world, prop, IkGoal::look_at("head", {})), {"head"});
  check_names(plant_feet(world, hero, {"pelvis", {{{"hip", "knee", "foot"}}}}), {"rig", "pelvis"});
  check_names(animator.play(walk, {.speed = NAN}), {"walk"});
  check_names(world.get<Animator>(prop).play(walk), {"walk"});
  check_names(animator.play_layer(0, walk, {"uper"}), {"walk", "rig", "uper", "upper"});
  check_names(animator.play(Node{}), {"rig"});
  check_names(set_property(world, hero, "sprite.tnit", 1.0F), {"sprite.tnit"});
  check_names(set_property(world, hero, "sprite.tint", 1.0F), {"sprite.tint"});
  check_names(spawn_scene(world, must(bundle.find<Scene>("shot")), {.roles = {{"fo", hero}}}),
              {"shot", "fo", "foe"});
}

TEST_CASE_FIXTURE(Cast, "errors: a name keeps its spelling while 31 more are made") {
  for (int round = 0; round < 200; ++round) {
    const std::string spelling = "bone" + std::to_string(round % 3);
    const Name joint = spelling;
    for (int i = 0; i < 31; ++i) CHECK(Name(std::to_string(round * 17 + i)) != joint);
    check_names(attach(world, prop, hero, joint), {spelling});
  }
}

TEST_CASE_FIXTURE(
    Cast, "errors: a name without a spelling gives its hash, and the joints that there are") {
  constexpr Name joint = "foobar";
  const Result<> attached = attach(world, prop, hero, joint);
  check_names(attached, {"rig", "hand", "foot"});
  CHECK(attached.error().message.find("0x85944171f73967e8") !=
        std::string::npos);  // FNV-1a's own test vector
}

#if defined(__linux__)
TEST_CASE("errors: taking the value of a failed result prints its message, then aborts") {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGABRT, SIG_DFL);
    dup2(ends[1], STDERR_FILENO);
    _exit(*Result<int>(Error{"no clip 100%s"}));
  }
  close(ends[1]);
  int status = 0;
  waitpid(child, &status, 0);
  char printed[512] = {};
  CHECK(read(ends[0], printed, sizeof printed - 1) > 0);
  close(ends[0]);
  CHECK(WTERMSIG(status) == SIGABRT);
  CHECK(doctest::String(printed) == doctest::Contains("no clip 100%s"));
}
#endif

}  // namespace
}  // namespace animkiln::test
