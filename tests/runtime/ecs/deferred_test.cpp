#include <animkiln/math.h>
#include <animkiln/world.h>

#include "tests/support/near.h"

namespace animkiln::test {
namespace {

void double_and_add_one(Registry& registry, Entity entity) {
  float& x = registry.get<Transform>(entity).position.x;
  x = 2 * x + 1;
}

void square(Registry& registry, Entity entity) {
  float& x = registry.get<Transform>(entity).position.x;
  x *= x;
}

TEST_CASE("deferred: commands of every kind run again after a restore, in order") {
  World world;
  const Entity doomed = world.create();
  const Entity stripped = world.create();
  const Entity moved = world.create();
  world.add<Transform>(stripped);
  world.add<Transform>(moved, {{1, 0, 0}});
  world.defer_destroy(doomed);
  world.defer_remove<Transform>(stripped);
  world.defer(moved, double_and_add_one);
  world.defer(moved, square);
  std::vector<std::byte> snapshot;
  world.save(snapshot);

  for (int replay = 0; replay < 3; ++replay) {
    CHECK(world.alive(doomed));
    world.update(0.1);
    CHECK_FALSE(world.alive(doomed));
    CHECK_FALSE(world.has<Transform>(stripped));
    CHECK(world.get<Transform>(moved).position.x == 9);
    must(world.restore(snapshot));
  }
}

TEST_CASE("deferred: a restore drops what was deferred after the save") {
  World world;
  const Entity entity = world.create();
  std::vector<std::byte> snapshot;
  world.save(snapshot);
  world.defer_destroy(entity);
  must(world.restore(snapshot));
  world.update(0.1);
  CHECK(world.alive(entity));
}

TEST_CASE("deferred: a snapshot cannot make a world call a function that it was never given") {
  World world;
  world.defer(world.create(), square);
  std::vector<std::byte> snapshot;
  world.save(snapshot);
  World other;
  CHECK_FALSE(other.restore(snapshot));
  CHECK(other.entity_count() == 0);
}

}  // namespace
}  // namespace animkiln::test
