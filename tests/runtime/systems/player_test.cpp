#include <animkiln/player.h>
#include <animkiln/properties.h>

#include <algorithm>
#include <limits>

#include "tests/support/allocations.h"
#include "tests/support/assets.h"
#include "tests/support/dice.h"

namespace animkiln::test {
namespace {

struct Dial {
  float a = 0;
  float b = 0;
};

/// A track that rises by 1 a second.
TrackDesc ramp(const char* target, float from, float length = 1) {
  return {target, {{{0, from}, {length, from + length}}}};
}

struct Played : Assets {
  World world;
  Entity entity = world.create();

  Played() {
    world.add<Dial>(entity);
    must(register_property(world, "a", &Dial::a));
    must(register_property(world, "b", &Dial::b));
  }

  Dial& dial() { return world.get<Dial>(entity); }
  Sprite& sprite() { return world.get<Sprite>(entity); }
  PlayerStatus status() { return player_status(world, entity, Player::clip).value(); }

  PropertyClip start(const PropertyClipDesc& desc, const PlayOptions& options = {}) {
    const auto clip = make<PropertyClip>(desc);
    must(play(world, entity, clip, options));
    return clip;
  }

  /// Plays of random clips, with random delays, fades, speeds and loop modes.
  void start_some(std::uint64_t seed) {
    Dice dice(seed);
    for (int count = 0; count < 4; ++count) {
      const auto length = static_cast<float>(dice.between(0.2, 2));
      PropertyClipDesc desc{.loop = static_cast<LoopMode>(dice.below(3)), .length = length};
      if (dice.below(3) > 0) desc.tracks.push_back(ramp("a", dice.real(5), length));
      if (dice.below(3) > 0) desc.tracks.push_back(ramp("b", dice.real(5), length));
      desc.events = {{0, "s"}, {dice.between(0, length), "m"}, {length, "e"}};
      const PlayOptions options{.fade = dice.below(3) * dice.between(0, 1),
                                .speed = dice.real(2),
                                .delay = count * dice.between(0, 1)};
      start(desc, options);
      const FlipbookDesc sheet{4, 4, {}, dice.between(5, 30), desc.loop};
      must(play(world, entity, make<Flipbook>(sheet, "f"), options));
    }
  }
};

}  // namespace

TEST_CASE_FIXTURE(Played, "player: once lasts as its longest track, finishes once and lets go") {
  start({{ramp("a", 0, 0.5F), ramp("b", 0)}});
  CHECK(play_for(world, 0.1, 9).empty());
  CHECK(status().progress == near(0.9F));
  CHECK(play_for(world, 0.1) == "it! ");
  CHECK(dial().a == 0.5F);
  CHECK(dial().b == 1);
  CHECK(status().finished);
  dial().b = 7;
  CHECK(play_for(world, 1).empty());
  CHECK(dial().b == 7);
}

TEST_CASE_FIXTURE(Played, "player: a length cuts a clip short, and no length makes a pose") {
  start({.tracks = {ramp("a", 0)}, .length = 0.25});
  CHECK(play_for(world, 0.3) == "it! ");
  CHECK(dial().a == 0.25F);
  start({.tracks = {ramp("a", 3)}, .events = {{0, "pose"}}, .length = 0});
  CHECK(play_for(world, 0.1, 3) == "pose it! ");
  CHECK(dial().a == 3);
  CHECK(status().progress == 1);
}

TEST_CASE_FIXTURE(Played, "player: loops wrap both ways, and ping-pongs turn") {
  const PropertyClipDesc desc{{ramp("a", 0)}, {{0, "start"}, {1, "end"}}, LoopMode::loop};
  SUBCASE("forwards") {
    start(desc);
    CHECK(play_for(world, 2.25) == "start end start end start ");
    CHECK(dial().a == near(0.25F));
  }
  SUBCASE("backwards") {
    start(desc, {.speed = -1});
    CHECK(play_for(world, 1.25) == "start end start end ");
    CHECK(dial().a == near(0.75F));
  }
  SUBCASE("there and back") {
    start(desc, {.loop = LoopMode::ping_pong});
    CHECK(play_for(world, 0.25, 7) == "start end ");
    CHECK(dial().a == near(0.25F));
  }
}

TEST_CASE_FIXTURE(Played, "player: pause, seek, reverse, restart and stop") {
  start({{ramp("a", 2)}, {{0.5, "half", 4.0F}}}, {.speed = 0});
  world.update(5);
  CHECK(dial().a == 2);
  seek(world, entity, Player::clip, 0.5);
  CHECK(dial().a == 2.5F);
  set_speed(world, entity, Player::clip, 2);
  CHECK(play_for(world, 1) == "it! ");

  set_speed(world, entity, Player::clip, -1);
  CHECK(play_for(world, 0.75) == "half ");
  CHECK(world.events()[0].value == 4);
  CHECK(world.events()[0].age == doctest::Approx(0.25));
  restart(world, entity, Player::clip);
  CHECK(dial().a == 3);

  world.update(0.25);
  stop(world, entity, Player::clip);
  CHECK(play_for(world, 1).empty());
  CHECK(dial().a == 2.75F);
  CHECK_FALSE(player_status(world, entity, Player::clip));
}

TEST_CASE_FIXTURE(Played, "player: a delayed play takes over within an update, unless stopped") {
  start({{ramp("a", 0)}});
  start({{ramp("b", 10)}}, {.time = 0.25, .delay = 0.5});
  start({{ramp("b", 20)}}, {.delay = 2});
  world.update(0.75);
  CHECK(dial().a == 0.5F);
  CHECK(dial().b == 10.5F);
  stop(world, entity, Player::clip);
  start({{ramp("a", 0)}});
  world.update(5);
  CHECK(dial().b == 10.5F);
}

TEST_CASE_FIXTURE(Played, "player: a fade is linear in unscaled time, and both sides play on") {
  start({{ramp("a", 0, 9)}, {{0.25, "old"}, {2, "too late"}}});
  start({{ramp("a", 10, 9)}}, {.fade = 1, .speed = 2});
  CHECK(play_for(world, 0.5) == "old ");
  CHECK(world.events()[0].weight == near(0.75F));
  CHECK(dial().a == near((0.5F + 11) / 2));
  CHECK(status().weight == 0.5F);
  CHECK(play_for(world, 2).empty());
  CHECK(dial().a == 15);
}

TEST_CASE_FIXTURE(Played, "player: a fade on a stopped player is a plain play") {
  start({{ramp("a", 10)}}, {.fade = 1});
  world.update(0.25);
  CHECK(dial().a == 10.25F);
}

TEST_CASE_FIXTURE(Played, "player: a fade from a finished clip starts where the entity is") {
  start({{ramp("a", 0)}});
  world.update(2);
  dial().a = 4;
  start({{ramp("a", 10)}}, {.fade = 1});
  world.update(0.5);
  CHECK(dial().a == near((4 + 10.5F) / 2));
}

TEST_CASE_FIXTURE(Played,
                  "player: what one side animates fades from or to its value at the start") {
  dial().b = 4;
  start({{ramp("a", 0, 9)}});
  world.update(1);
  start({{ramp("b", 10, 9)}}, {.fade = 2});
  play_for(world, 0.25, 4);
  CHECK(dial().a == near((2 + 1) / 2.0F));
  CHECK(dial().b == near((4 + 11) / 2.0F));
  world.update(3);
  CHECK(dial().a == 1);
}

TEST_CASE_FIXTURE(Played, "player: an interrupted fade freezes its weights, and plays on") {
  start({{ramp("a", 0, 9)}});
  start({{ramp("a", 100, 9)}}, {.fade = 1});
  world.update(0.25);
  start({{ramp("a", 1000, 9)}}, {.fade = 1});
  world.update(0.5);
  CHECK(dial().a == near((25.75F + 1000.5F) / 2));
}

TEST_CASE_FIXTURE(Played, "player: nothing pops, however often a fade is interrupted") {
  Dice dice(1);
  for (int count = 0; count < 40; ++count) {
    const Dial before = dial();
    start({{ramp(dice.below(2) == 0 ? "a" : "b", dice.real(100), 9)}}, {.fade = 1});
    world.update(0);
    if (count > 0) CHECK(Vec2{dial().a, dial().b} == near(Vec2{before.a, before.b}));
    world.update(0.2);
  }
}

TEST_CASE_FIXTURE(Played, "player: rotations fade on the short arc") {
  const auto heading = [](float angle) {
    const Quat q = from_axis_angle({0, 1, 0}, radians(angle));
    return PropertyClipDesc{{{"transform.rotation", {{{0, q}}}}}, {}, LoopMode::loop};
  };
  world.add<Transform>(entity);
  start(heading(350));
  start(heading(10), {.fade = 1});
  world.update(0.5);
  CHECK(world.get<Transform>(entity).rotation == near(Quat{}));
}

TEST_CASE_FIXTURE(Played, "properties: any field, by member pointer or by getter and setter") {
  enum class Mood : std::uint8_t { calm, wary, angry };
  struct Lamp {
    bool lit = false;
    std::uint8_t level = 0;
    Mood mood{};
    double reach = 0;
    Color hidden;
    Color color() const { return hidden; }
    void set_color(const Color& value) { hidden = value; }
  };
  world.add<Lamp>(entity);
  start({{ramp("lit", 0),
          ramp("level", 300),
          ramp("mood", 1),
          ramp("reach", 1),
          {"color", {{{0, Color{1, 0, 0, 1}}}}}}});
  world.update(0.25);

  must(register_property(world, "lit", &Lamp::lit));
  must(register_property(world, "level", &Lamp::level));
  must(register_property(world, "mood", &Lamp::mood));
  must(register_property<Lamp>(world, "color", &Lamp::color, &Lamp::set_color));
  must(register_property<Lamp>(
      world, "reach", [](const Lamp& lamp) { return lamp.reach / 2; },
      [](Lamp& lamp, double radius) { lamp.reach = 2 * radius; }));
  world.update(0.5);
  const Lamp& lamp = world.get<Lamp>(entity);
  CHECK(lamp.lit);
  CHECK(lamp.level == 255);
  CHECK(lamp.mood == Mood::angry);
  CHECK(lamp.reach == 3.5);
  CHECK(lamp.hidden == Color{1, 0, 0, 1});
  CHECK(get_property(world, entity, "reach") == Value(1.75));
}

TEST_CASE_FIXTURE(Played, "properties: a missing component is skipped, and misuse is refused") {
  start({{ramp("sprite.rotation", 0), ramp("unknown", 0), ramp("a", 0)}});
  world.update(0.5);
  CHECK(dial().a == 0.5F);
  CHECK_FALSE(world.has<Sprite>(entity));
  CHECK_FALSE(get_property(world, entity, "sprite.rotation"));

  const auto mismatch = make<PropertyClip>(PropertyClipDesc{{ramp("sprite.size", 0)}});
  CHECK(play(world, entity, mismatch).error().message.c_str() ==
        doctest::Contains("which is a vec2"));
  const auto empty = make<PropertyClip>(PropertyClipDesc{});
  CHECK_FALSE(play(world, entity, empty, {.fade = std::numeric_limits<double>::quiet_NaN()}));
  CHECK_FALSE(play(world, Entity{}, empty));
  CHECK_FALSE(register_property(world, "a", &Dial::b));
  CHECK_FALSE(register_property(world, "c", PropertyAccess{}));
  CHECK_FALSE(set_property(world, entity, "a", Vec2{}));
  CHECK(property_type(world, "sprite.tint") == ValueType::color);

  world.destroy(entity);
  CHECK(play_for(world, 1).empty());
}

TEST_CASE_FIXTURE(Played, "flipbook: it sets the frame and its rectangle, ends and restarts") {
  must(play(world, entity, make<Flipbook>(FlipbookDesc{4, 2, {1, 4, 6, 7}, 0}, "coin")));
  CHECK(sprite().frame == 1);
  play_for(world, 0.02, 10);
  CHECK(sprite().frame == 6);
  CHECK(sprite().uv == UvRect{{0.5F, 0.5F}, {0.75F, 1}});
  CHECK(play_for(world, 0.15).empty());
  CHECK(play_for(world, 0.05, 9) == "coin! ");
  CHECK(sprite().frame == 7);
  restart(world, entity, Player::flipbook);
  CHECK(sprite().frame == 1);
  CHECK(play_for(world, 1) == "coin! ");
}

TEST_CASE_FIXTURE(Played, "flipbook: a loop shows floor(time * fps), beside a clip") {
  must(play(world, entity, make<Flipbook>(FlipbookDesc{3, 1, {}, 30, LoopMode::loop})));
  start({{ramp("sprite.rotation", 0, 9)}});
  for (std::uint32_t update = 1; update <= 120; ++update) {
    world.update(1.0 / 60);
    REQUIRE(sprite().frame == update / 2 % 3);
  }
  CHECK(sprite().rotation == near(2.0F));
}

TEST_CASE_FIXTURE(Played, "player: in a crowd, each keeps its own clip and time") {
  const PropertyClip clips[] = {make<PropertyClip>(PropertyClipDesc{{ramp("a", 0, 9)}}),
                                make<PropertyClip>(PropertyClipDesc{{ramp("a", 100, 9)}})};
  const auto clip_of = [](int index) { return index > 150 && index % 3 == 0 ? 1 : 0; };
  std::vector<Entity> crowd;
  for (int i = 0; i < 200; ++i) {
    world.add<Dial>(crowd.emplace_back(world.create()));
    must(play(world, crowd.back(), clips[clip_of(i)],
              {.time = i * 0.01, .delay = i == 9 ? 1.5 : 0}));
  }
  play_for(world, 1, 2);
  for (int i = 0; i < 200; ++i) {
    const double expected = clip_of(i) * 100 + i * 0.01 + (i == 9 ? 0.5 : 2);
    CHECK(world.get<Dial>(crowd[i]).a == near(static_cast<float>(expected)));
  }
}

TEST_CASE("player: one long update equals many short ones") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Played whole;
    Played cut;
    whole.start_some(seed);
    cut.start_some(seed);
    Dice dice(~seed);
    std::string events;
    for (int update = 0; update < 30; ++update) events += play_for(cut.world, dice.between(0, 0.2));
    std::string expected = play_for(whole.world, cut.world.time());
    std::sort(events.begin(), events.end());
    std::sort(expected.begin(), expected.end());
    CHECK(events == expected);
    CHECK(cut.dial().a == near(whole.dial().a));
    CHECK(cut.dial().b == near(whole.dial().b));
    CHECK(cut.sprite() == whole.sprite());
  }
}

TEST_CASE_FIXTURE(Played, "player: ten hours at 60 Hz do not drift, or lose an event") {
  start({{ramp("a", 0)}, {{0, "tick"}}, LoopMode::loop, 0.7});
  std::size_t ticks = 0;
  for (int update = 0; update < 36000 * 60; ++update) {
    world.update(1.0 / 60);
    ticks += world.events().size();
  }
  CHECK(ticks == 51429);
  CHECK(dial().a == near(0.4F, 1e-5F));
}

TEST_CASE("player: a rollback replays the same bits, and steady updates allocate nothing") {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Played subject;
    World& world = subject.world;
    subject.start_some(seed);
    world.update(0.8);
    const Dial saved = subject.dial();
    std::vector<std::byte> start;
    const auto replay = [&] {
      for (int update = 0; update < 30; ++update) world.update(0.1);
      return subject.dial();
    };
    world.save(start);
    const Dial first = replay();
    std::vector<std::byte> ends[2];
    world.save(ends[0]);

    must(world.restore(start));
    subject.dial() = saved;
    const Dial second = replay();
    world.save(ends[1]);
    CHECK((ends[0] == ends[1]));
    CHECK(Vec2{first.a, first.b} == Vec2{second.a, second.b});

    replay();
    must(world.restore(ends[0]));
    const std::size_t allocations = allocation_count();
    replay();
    CHECK(allocation_count() == allocations);
  }
}

TEST_CASE_FIXTURE(Played, "player: a reload keeps the phase, and what has gone stops") {
  const Bundle old = start({{ramp("a", 0)}, {}, LoopMode::loop}).bundle();
  world.update(0.25);
  std::vector<std::byte> before;
  world.save(before);

  const Bundle longer = make<PropertyClip>(PropertyClipDesc{{ramp("b", 10, 4)}}).bundle();
  must(world.reload(old, longer));
  world.update(1);
  CHECK(dial().b == 12);
  CHECK(status().loop == LoopMode::once);
  must(world.restore(before));
  CHECK(status().time == 1);

  const Bundle fading_in = start({{ramp("b", 0, 4)}}, {.fade = 2}).bundle();
  const Bundle other = make<Curve>(CurveDesc{}).bundle();
  must(world.reload(longer, other));
  world.update(1);
  CHECK(dial().b == near((12 + 1) / 2.0F));
  must(world.reload(fading_in, other));
  CHECK(play_for(world, 9).empty());
  CHECK_FALSE(player_status(world, entity, Player::clip));
}

}  // namespace animkiln::test
