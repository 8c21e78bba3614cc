#include <animkiln/ik.h>
#include <animkiln/skinning.h>

#include <thread>

#include "tests/runtime/graph/actor.h"
#include "tests/support/allocations.h"

namespace animkiln::test {
namespace {

Bundle bundle_with_lod() {
  TestRig rig = actor_rig();
  rig.lods = {{"no_hand", {1, 1, 1, 1, 1, 1, 0}}};
  return actor_bundle(rig);
}

TEST_CASE("lod: a dropped joint rests on its parent, and the others play") {
  Actor actor(bundle_with_lod());
  actor.play("kick");
  must(set_lod(actor.world, actor.entity, {.joints = "no_hand"}));
  actor.run(0.5);
  CHECK(actor.moved(stick::hand) == near(Vec3{}));
  CHECK(actor.moved(stick::foot) == near(Vec3{0, 0, 1}));

  const Result<> refused = set_lod(actor.world, actor.entity, {.joints = "nohand"});
  CHECK(refused.error().message.find("\"nohand\"") != std::string::npos);
  must(set_lod(actor.world, actor.entity));
  actor.run(0.1);
  CHECK(actor.moved(stick::hand) == near(Vec3{0, 0, 1}));
}

TEST_CASE("lod: skipped updates move evenly, a little late, and roll back") {
  for (const std::uint16_t interval : {2, 3, 5}) {
    Actor actor;
    actor.play("walk");
    must(set_lod(actor.world, actor.entity, {.interval = interval}));
    actor.run(0.12, 12);
    std::vector<std::byte> snapshot;
    actor.world.save(snapshot);
    for (int round = 0; round < 2; ++round) {
      for (int update = 13; update < 19; ++update) {
        const std::size_t allocations = allocation_count();
        actor.world.update(0.01);
        CHECK(allocation_count() == allocations);
        CHECK(actor.moved().x == near(0.01F * static_cast<float>(update - interval + 1)));
      }
      must(actor.world.restore(snapshot));
    }
  }
}

TEST_CASE("lod: a character that is never posed can be posed on demand, in full and with IK") {
  Actor actor(bundle_with_lod());
  actor.play("walk");
  must(add_ik(actor.world, actor.entity,
              IkGoal::two_bone({"hip", "knee", "foot"}, Vec3{0, 1, 0}, Vec3{0, 1, 1})));
  must(set_lod(actor.world, actor.entity, {.joints = "no_hand", .interval = 0}));
  actor.run(0.4, 4);
  CHECK(actor.moved() == near(Vec3{}));
  const std::span<const Matrix> joints = pose_now(actor.world, actor.entity);
  CHECK(joints[stick::hand].position().x == near(1.4F));
  CHECK(joints[stick::foot].position() == near(Vec3{0, 1, 0}));
  CHECK(actor.animator.time() == doctest::Approx(0.4));
  CHECK(pose_now(actor.world, actor.world.create()).empty());
}

TEST_CASE("skinning matrices: each character has its own, from any thread or in a buffer") {
  Actor actor;
  std::vector<Entity> entities;
  for (int i = 0; i < 40; ++i) {
    entities.push_back(spawn_model(actor.world, must(actor.bundle.model("rig"))));
    must(actor.world.get<Animator>(entities[i]).play(actor.asset("walk"), {.time = i * 0.02}));
  }
  actor.run(0);

  std::vector<std::span<const Matrix>> own(entities.size());
  const auto ask = [&](std::size_t first) {
    for (std::size_t i = first; i < own.size(); i += 2)
      own[i] = skinning_matrices(actor.world, entities[i]);
  };
  std::thread other(ask, 1);
  ask(0);
  other.join();

  std::vector<Matrix> buffer(39 * stick::joint_count + 1);
  CHECK(write_skinning_matrices(actor.world, entities, buffer) == 40 * stick::joint_count);
  CHECK(buffer.back() == Matrix{});
  // The hand is the skin's first bone.
  for (std::size_t i = 0; i < own.size(); ++i) {
    CHECK(own[i][0].position() == near(Vec3{0.02F * static_cast<float>(i), 0, 0}));
    if (i < 39) CHECK(buffer[i * stick::joint_count] == own[i][0]);
  }
}

}  // namespace
}  // namespace animkiln::test
