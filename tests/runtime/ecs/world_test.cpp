#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/world.h>

#include <algorithm>
#include <atomic>
#include <memory>

#include "tests/support/near.h"
#include "tests/support/rig.h"

namespace animkiln::test {
namespace {

struct Health {
  int points = 0;
};

TEST_CASE("ecs: a stale entity is ignored, even when its index is used again") {
  World world;
  const Entity old = world.create();
  world.add<Health>(old, {5});
  world.destroy(old);
  const Entity fresh = world.create();
  world.add<Health>(fresh, {7});
  REQUIRE(fresh.index == old.index);

  CHECK_FALSE(world.alive(old));
  CHECK_FALSE(world.alive(Entity{}));
  CHECK_FALSE(world.has<Health>(old));
  world.get<Health>(old).points = 1;
  world.add<Health>(old, {2});
  world.remove<Health>(old);
  world.destroy(old);
  CHECK(world.get<Health>(old).points == 0);
  CHECK(world.get<Health>(fresh).points == 7);
  CHECK(world.entity_count() == 1);
}

TEST_CASE("ecs: a query visits the entities that have every component, and can defer changes") {
  World world;
  std::vector<Entity> entities;
  for (int i = 0; i < 6; ++i) {
    entities.push_back(world.create());
    world.add<Health>(entities.back(), {i});
    if (i % 2 == 1) world.add(entities.back(), std::make_unique<int>(10));
  }
  int sum = 0;
  world.each<Health, std::unique_ptr<int>>(
      [&](Entity entity, Health& health, std::unique_ptr<int>& factor) {
        sum += health.points * *factor;
        world.defer_destroy(entity);
        world.defer_remove<Health>(entities[0]);
      });
  CHECK(sum == 90);
  CHECK(world.entity_count() == 6);
  world.update(0);
  CHECK(world.entity_count() == 3);
  CHECK(world.pool<Health>().size() == 2);
  CHECK(world.get<Health>(entities[4]).points == 4);
}

TEST_CASE("ecs: time that is negative or not finite does not pass") {
  World world;
  for (const double dt : {0.25, -1.0, double{NAN}, double{INFINITY}}) world.update(dt);
  CHECK(world.time() == 0.25);
}

TEST_CASE("ecs: a restore brings back entities and transforms, and leaves the game's components") {
  World world;
  const Entity kept = world.create();
  const Entity doomed = world.create();
  world.add<Transform>(doomed, {{1, 2, 3}});
  std::vector<std::byte> snapshot;
  world.save(snapshot);

  world.add<Health>(kept, {4});
  const Entity later = world.create();
  world.add<Health>(later);
  world.destroy(doomed);
  world.update(1);
  must(world.restore(snapshot));

  CHECK(world.time() == 0);
  CHECK(world.get<Transform>(doomed).position == Vec3{1, 2, 3});
  CHECK(world.get<Health>(kept).points == 4);
  CHECK(world.pool<Health>().size() == 1);
  CHECK(world.create() == later);
}

TEST_CASE("ecs: a snapshot that is damaged or another world's changes nothing") {
  World world;
  spawn_model(world, must(stick_figure().bundle().model("rig")));
  std::vector<std::byte> snapshot;
  world.save(snapshot);
  World other;
  CHECK_FALSE(other.restore(snapshot));
  CHECK(other.entity_count() == 0);
  CHECK_FALSE(world.restore({}));
  CHECK_FALSE(world.restore(std::span(snapshot).first(snapshot.size() - 1)));
  snapshot.back() ^= std::byte{1};
  CHECK_FALSE(world.restore(snapshot));
}

TEST_CASE("hierarchy: transforms compose through parents and joints") {
  World world;
  const Bundle bundle = stick_figure().bundle();
  const Entity body = spawn_model(world, must(bundle.model("rig")),
                                  {{10, 0, 0}, from_axis_angle({0, 1, 0}, pi / 2), {2, 2, 2}});
  const Entity sword = world.create();
  const Entity gem = world.create();
  world.add<Transform>(gem, {{0, 0, 1}});
  must(attach(world, sword, body, "hand"));
  must(attach(world, gem, sword));
  CHECK(world_transform(world, sword).position == near(Vec3{10, 5, -2}));
  CHECK(world_transform(world, gem).position == near(Vec3{12, 5, -2}));

  CHECK_FALSE(attach(world, body, gem));
  CHECK_FALSE(attach(world, gem, body, "tail"));
  CHECK(parent_of(world, gem) == sword);

  detach(world, gem);
  world.destroy(body);
  CHECK(world.get<Transform>(gem).position == near(Vec3{12, 5, -2}));
  CHECK_FALSE(parent_of(world, sword));
}

TEST_CASE("tasks: the pool runs each task once, and no worker runs two at once") {
  struct Counts {
    std::vector<int> runs = std::vector<int>(100);
    std::atomic<bool> busy[3] = {};
    std::atomic<int> overlaps = 0;
  } counts;
  ThreadPool pool(3);
  const ParallelFor parallel = pool.parallel_for();
  REQUIRE(parallel.workers == 3);
  for (int round = 0; round < 200; ++round) {
    const auto task = [](void* data, std::size_t index, std::size_t worker) {
      Counts& shared = *static_cast<Counts*>(data);
      shared.overlaps += shared.busy[worker].exchange(true);
      ++shared.runs[index];
      shared.busy[worker] = false;
    };
    parallel.run(parallel.context, counts.runs.size(), task, &counts);
  }
  CHECK(std::count(counts.runs.begin(), counts.runs.end(), 200) == 100);
  CHECK(counts.overlaps == 0);
}

}  // namespace
}  // namespace animkiln::test
