#include <animkiln/tween.h>

#include <algorithm>
#include <limits>

#include "tests/support/allocations.h"
#include "tests/support/assets.h"
#include "tests/support/dice.h"

namespace animkiln::test {
namespace {

struct Tweened {
  World world;
  Entity entity = world.create();

  Transform& transform() { return world.get<Transform>(entity); }
  Vec3 position() { return transform().position; }

  /// From one to four tweens, which overlap on the same channels.
  void start_some(std::uint64_t seed) {
    Dice dice(seed);
    for (std::uint32_t count = 1 + dice.below(4); count > 0; --count) {
      TweenDesc tween{static_cast<TweenType>(dice.below(7)), dice.vec3(3)};
      tween.options = {.duration = dice.below(8) == 0 ? 0 : dice.between(0.1, 2),
                       .delay = dice.below(2) * dice.between(0, 2),
                       .ease = static_cast<Ease::Kind>(dice.below(Ease::in_out_bounce + 1)),
                       .loop = static_cast<LoopMode>(dice.below(3))};
      if (dice.below(2) == 0) tween.options.from = dice.vec3(3);
      must(start_tween(world, entity, tween));
    }
  }
};

Near<Quat> yaw(float angle) { return near(from_axis_angle({0, 1, 0}, radians(angle))); }

}  // namespace

TEST_CASE_FIXTURE(Tweened, "tween: it eases to its goal, reports once and removes itself") {
  must(move_to(world, entity, {4, 0, 0}, {.ease = Ease::in_quad, .from = Vec3{}}));
  CHECK(play_for(world, 0.1, 5).empty());
  CHECK(position() == near(Vec3{1, 0, 0}));
  CHECK(play_for(world, 0.1, 5) == "move_to! ");
  CHECK(position() == Vec3{4, 0, 0});
  CHECK(tween_count(world, entity) == 0);
  transform().position = {};
  CHECK(play_for(world, 1).empty());
  CHECK(position() == Vec3{});
}

TEST_CASE_FIXTURE(Tweened, "tween: it starts where the entity is when its delay has passed") {
  must(scale_to(world, entity, {5, 5, 5}, {.delay = 1}));
  world.update(0.5);
  transform().scale = {3, 3, 3};
  world.update(1);
  CHECK(transform().scale == near(Vec3{4, 4, 4}));
  world.update(0.75);
  CHECK(world.events()[0].age == doctest::Approx(0.25));
}

TEST_CASE_FIXTURE(Tweened, "tween: the delay passes once, also when looping") {
  must(move_to(world, entity, {1, 0, 0}, {.delay = 0.5, .loop = LoopMode::loop}));
  CHECK(play_for(world, 2.75).empty());
  CHECK(position() == near(Vec3{0.25F, 0, 0}));
}

TEST_CASE_FIXTURE(Tweened, "tween: no duration jumps to the end, even of a loop") {
  must(move_by(world, entity, {1, 2, 3}, {.duration = 0, .loop = LoopMode::loop}));
  CHECK(play_for(world, 0.1, 3) == "move_by! ");
  CHECK(position() == Vec3{1, 2, 3});
}

TEST_CASE_FIXTURE(Tweened, "tween: it rests at its ease's end, which for bounce is its start") {
  must(move_to(world, entity, {1, 0, 0}, {.ease = Ease::bounce}));
  play_for(world, 0.3, 4);
  CHECK(position() == Vec3{});
}

TEST_CASE_FIXTURE(Tweened, "tween: changes sum, with each other and with the game's") {
  must(move_by(world, entity, {1, 0, 0}, {.loop = LoopMode::loop}));
  must(move_by(world, entity, {0, 2, 0}, {.duration = 2}));
  must(move_by(world, entity, {0, 0, 1}, {.loop = LoopMode::ping_pong}));
  world.update(1);
  transform().position.y += 10;
  CHECK(play_for(world, 2.25) == "move_by! ");
  CHECK(position() == near(Vec3{3.25F, 12, 0.75F}));
}

TEST_CASE_FIXTURE(Tweened, "tween: a change adds to a hover") {
  must(hover(world, entity, {0, -1, 0}, {0, 1, 0}, {.duration = 4, .ease = Ease::in_quad}));
  must(move_by(world, entity, {8, 0, 0}, {.duration = 8}));
  play_for(world, 0.5, 2);
  CHECK(position() == near(Vec3{1, -0.5F, 0}));
  play_for(world, 0.5, 4);
  CHECK(position() == near(Vec3{3, 0.5F, 0}));
  CHECK(play_for(world, 3) == "hover! ");
  CHECK(position() == near(Vec3{6, -1, 0}));
}

TEST_CASE_FIXTURE(Tweened,
                  "tween: one that follows another starts from its end, within an update") {
  must(move_to(world, entity, {2, 2, 0}, {.delay = 1}));
  must(move_to(world, entity, {2, 0, 0}));
  CHECK(play_for(world, 1.5) == "move_to! ");
  CHECK(position() == near(Vec3{2, 1, 0}));
}

TEST_CASE_FIXTURE(Tweened, "tween: rotations run over Euler angles") {
  SUBCASE("a whole turn") {
    must(rotate_to(world, entity, {0, radians(360), 0}));
    world.update(0.75);
    CHECK(transform().rotation == yaw(270));
  }
  SUBCASE("the short way with clerp") {
    must(rotate_to(world, entity, {0, radians(10), 0},
                   {.ease = Ease::clerp, .from = Vec3{0, radians(350), 0}}));
    world.update(0.75);
    CHECK(transform().rotation == yaw(5));
  }
  SUBCASE("a change goes on past a quarter turn, from any heading") {
    world.add(entity, Transform{.rotation = yaw(120).value});
    must(rotate_by(world, entity, {0, radians(400), 0}));
    play_for(world, 0.05, 20);
    CHECK(transform().rotation == yaw(160));
  }
  SUBCASE("the next tween starts from the last one's angles") {
    must(rotate_to(world, entity, {0, radians(300), 0}));
    world.update(1);
    must(rotate_to(world, entity, {}));
    world.update(0.5);
    CHECK(transform().rotation == yaw(150));
  }
}

TEST_CASE_FIXTURE(Tweened, "tween: stopping leaves the entity as it is") {
  const TweenId sideways = must(move_by(world, entity, {1, 0, 0}));
  must(move_by(world, entity, {0, 1, 0}));
  world.update(0.25);
  stop_tween(world, entity, sideways);
  CHECK(tween_count(world, entity) == 1);
  world.update(0.25);
  stop_tweens(world, entity);
  CHECK(play_for(world, 1).empty());
  CHECK(position() == near(Vec3{0.25F, 0.5F, 0}));
}

TEST_CASE_FIXTURE(Tweened, "tween: bad numbers and stale entities are refused") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK_FALSE(move_to(world, entity, {nan, 0, 0}));
  CHECK_FALSE(move_to(world, entity, {}, {.duration = nan}));
  CHECK_FALSE(move_to(world, entity, {}, {.delay = -1}));
  must(move_by(world, entity, {1, 0, 0}, {.loop = LoopMode::loop}));
  world.update(1e300);
  CHECK(is_finite(transform()));
  world.remove<Transform>(entity);
  world.update(1);
  world.destroy(entity);
  CHECK_FALSE(move_to(world, entity, {}));
  CHECK(tween_count(world, world.create()) == 0);
}

TEST_CASE("tween: one long update equals many short ones") {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    CAPTURE(seed);
    Tweened whole;
    Tweened cut;
    whole.start_some(seed);
    cut.start_some(seed);
    Dice dice(~seed);
    std::string events;
    for (int update = 0; update < 40; ++update) events += play_for(cut.world, dice.between(0, 0.2));
    std::string expected = play_for(whole.world, cut.world.time());
    std::sort(events.begin(), events.end());
    std::sort(expected.begin(), expected.end());
    CHECK(events == expected);
    CHECK(cut.position() == near(whole.position(), 1e-3F));
    CHECK(cut.transform().scale == near(whole.transform().scale, 1e-3F));
    CHECK(cut.transform().rotation == near(whole.transform().rotation, 1e-3F));
  }
}

TEST_CASE_FIXTURE(Tweened, "tween: ten hours at 60 Hz do not drift") {
  must(move_by(world, entity, {0.25F, 0, 0}, {.loop = LoopMode::loop}));
  must(rotate_by(world, entity, {0, radians(360), 0}, {.loop = LoopMode::loop}));
  for (int update = 0; update < 36000 * 60 + 15; ++update) world.update(1.0 / 60);
  CHECK(position().x == 9000.0625F);
  CHECK(transform().rotation == yaw(90));
}

TEST_CASE("tween: a rollback replays the same bits, and steady updates allocate nothing") {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Tweened subject;
    World& world = subject.world;
    subject.start_some(seed);
    world.update(0.3);
    std::vector<std::byte> start;
    std::vector<std::byte> first;
    std::vector<std::byte> second;
    world.save(start);
    play_for(world, 1);
    play_for(world, 0.1, 20);
    world.save(first);

    subject.start_some(seed + 1);
    must(world.restore(start));
    const std::size_t allocations = allocation_count();
    world.update(1);
    for (int update = 0; update < 20; ++update) world.update(0.1);
    CHECK(allocation_count() == allocations);
    world.save(second);
    CHECK((first == second));
  }
}

}  // namespace animkiln::test
