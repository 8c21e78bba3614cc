#include <animkiln/animkiln.h>

#include <cmath>

#include "tests/runtime/graph/actor.h"
#include "tests/runtime/whole_world/everything.h"

namespace animkiln::test {
namespace {

class MisuseLog {
 public:
  MisuseLog() {
    set_misuse_callback(
        [](void* self, Misuse kind, std::string_view message) {
          static_cast<MisuseLog*>(self)->reports.emplace_back(kind, message);
        },
        this);
  }
  ~MisuseLog() { set_misuse_callback(nullptr); }

  /// Whether there has been exactly this one since the last call.
  bool only(Misuse kind, std::string_view words) {
    const auto taken = std::exchange(reports, {});
    return taken.size() == 1 && taken[0].first == kind &&
           taken[0].second.find(words) != std::string::npos;
  }

  std::vector<std::pair<Misuse, std::string>> reports;
};

TEST_CASE("misuse: a misspelt parameter or trigger is reported with the nearest name") {
  Actor actor(jumper());
  MisuseLog log;
  actor.animator.set("speed", 1);
  actor.animator.trigger("jump");
  CHECK(log.reports.empty());
  for (int repeat = 0; repeat < 2; ++repeat) {
    actor.animator.trigger("jmup");
    CHECK(log.only(Misuse::unknown_parameter, R"("jmup"; did you mean "jump"?)"));
  }
  CHECK(actor.animator.parameter("sped") == 0);
  CHECK(log.only(Misuse::unknown_parameter, "Animator::parameter"));
}

TEST_CASE("misuse: a parameter may be set before what reads it plays") {
  Actor actor;
  MisuseLog log;
  actor.animator.set("speed", 1);
  CHECK(log.reports.empty());
}

TEST_CASE("misuse: stale handles, missing components and bad numbers") {
  Actor actor;
  const Node node = actor.add("walk");
  const Entity bare = actor.world.create();
  actor.graph.remove(node);
  MisuseLog log;

  CHECK_FALSE(actor.graph.contains(node));
  CHECK_FALSE(actor.animator.play(node).ok());
  CHECK(actor.world.find<Sprite>(bare) == nullptr);
  CHECK(log.reports.empty());

  actor.graph.set_speed(node, 2);
  CHECK(log.only(Misuse::stale_node, "Graph::set_speed"));
  actor.world.get<Sprite>(bare);
  CHECK(log.only(Misuse::missing_component, "Sprite"));
  emit(actor.world, bare, 3);
  CHECK(log.only(Misuse::missing_component, "has no emitter"));
  actor.animator.set_speed(NAN);
  CHECK(log.only(Misuse::invalid_argument, "Animator::set_speed"));
  actor.world.update(-1);
  CHECK(log.only(Misuse::invalid_argument, "World::update"));

  actor.world.destroy(actor.entity);
  actor.animator.seek(1);
  CHECK(log.only(Misuse::stale_entity, "Animator::seek"));
  actor.world.add<Sprite>(actor.entity);
  CHECK(log.only(Misuse::stale_entity, "has been destroyed"));
  stop_tweens(actor.world, actor.entity);
  CHECK(log.only(Misuse::stale_entity, "stop_tweens"));
}

TEST_CASE("misuse: the runtime's own systems commit none") {
  const Bundle bundle = everything();
  MisuseLog log;
  World world;
  std::vector<std::byte> snapshot;
  const Entity party = must(spawn_scene(world, must(bundle.find<Scene>("party"))));
  world.save(snapshot);
  for (int update = 0; update < 60; ++update) world.update(0.05);
  must(world.restore(snapshot));
  world.destroy(find_entity(world, party, "gem"));
  for (int update = 0; update < 60; ++update) world.update(0.05);
  must(world.reload(bundle, everything({.playables = false})));
  world.destroy(party);
  world.update(0.05);
  CHECK(log.reports.empty());
}

TEST_CASE("profiler: zones nest, and name only the systems in use") {
  struct Zones {
    std::vector<std::string> seen;
    std::uint64_t depth = 0;
  } zones;
  Actor actor;
  set_profiler({[](void* context, const char* name) {
                  auto& self = *static_cast<Zones*>(context);
                  self.seen.push_back(std::string(self.depth, '>') + name);
                  return ++self.depth;
                },
                [](void* context, std::uint64_t zone) {
                  CHECK(zone == static_cast<Zones*>(context)->depth--);
                },
                &zones});
  std::vector<std::byte> snapshot;
  actor.run(0.1);
  actor.world.save(snapshot);
  set_profiler({});
  actor.run(0.1);
  CHECK(zones.depth == 0);
  CHECK((zones.seen ==
         std::vector<std::string>{"animkiln: update", ">animkiln: characters", "animkiln: save"}));
}

}  // namespace
}  // namespace animkiln::test
