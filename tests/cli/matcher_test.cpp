#include "tests/cli/performer.h"

namespace animkiln::test {
namespace {

const Bundle& matched() {
  static const Bundle bundle = bake_with_samples(R"({"include": "roam.json",
    "matchers": {"tagged": {"clips": "roam_*", "velocity": ["vx", "vz"], "facing": ["fx", "fz"],
                            "tags": {"fast": ["roam_dash"], "none": []}}},
    "controllers": {"life": {"parameters": {"go": false}, "start": "still",
      "states": {"still": {"play": "idle"}, "moving": {"play": "roam"}},
      "transitions": [{"from": "still", "to": "moving", "when": [{"parameter": "go", "is": true}], "fade": 0.2}]}}})");
  return bundle;
}

struct Roamer : Performer {
  explicit Roamer(const char* name = "roam", const Transform& place = {})
      : Performer(matched(), "hero", place) {
    must(play(world, entity, bundle, name));
  }
  void want(float speed, float bearing) {
    animator.set("vx", speed * std::sin(radians(bearing)));
    animator.set("vz", speed * std::cos(radians(bearing)));
  }
  MatchStatus status() const { return *match_status(world, entity); }
};

TEST_CASE("matcher: it follows commands, with few jumps and toes that stay put") {
  Roamer hero("roam", {{5, 0, -3}, from_axis_angle({0, 1, 0}, 2)});
  float slip = 0;
  int jumps = 0, locked = 0;
  const auto hold = [&] {
    for (int frame = 0; frame < 120; ++frame) {
      const MatchStatus before = hero.status();
      const Vec3 toes[] = {hero.joint("toe_l").position(), hero.joint("toe_r").position()};
      hero.run(1.0 / 60, 1);
      const MatchStatus now = hero.status();
      jumps += now.clip != before.clip || std::abs(now.time - before.time) > 0.02;
      for (const int side : {0, 1}) {
        if (!before.locked[side] || !now.locked[side]) continue;
        slip = std::max(slip,
                        distance(toes[side], hero.joint(side == 0 ? "toe_l" : "toe_r").position()));
        ++locked;
      }
    }
  };
  for (const auto [speed, bearing] :
       {Vec2{1.2F, 0}, {1.2F, 90}, {0, 90}, {2.5F, -90}, {3.6F, 90}, {0, 90}}) {
    CAPTURE(speed);
    CAPTURE(bearing);
    hero.want(speed, bearing);
    jumps = 0;
    hold();
    const Vec3 from = hero.transform().position;
    hold();
    const Vec3 velocity = (hero.transform().position - from) / 2;
    CHECK(std::abs(length(velocity) - speed) < std::max(0.2F * speed, 0.05F));
    if (speed > 0) CHECK(degrees_off(velocity, bearing) < 10);
    CHECK(degrees_off(rotate(hero.transform().rotation, {0, 0, 1}), bearing) < 15);
    CHECK(jumps <= 16);
  }
  CHECK(locked > 800);
  CHECK(slip < 0.005F);
}

TEST_CASE("matcher: its choices do not depend on the size of the updates") {
  std::vector<std::pair<Vec3, MatchStatus>> ends;
  for (const int updates : {1, 7, 60, 288}) {
    Roamer hero("tagged");
    hero.animator.set("fast", -1);
    for (const Vec2 command : {Vec2{1.3F, 70}, {3, -60}}) {
      hero.want(command.x, command.y);
      hero.run(2, updates);
    }
    ends.emplace_back(hero.transform().position, hero.status());
    CHECK(ends.back().first == near(ends.front().first, 0.001F));
    CHECK(ends.back().second.clip == ends.front().second.clip);
    CHECK(ends.back().second.time == doctest::Approx(ends.front().second.time));
  }
}

TEST_CASE("matcher: tags filter its frames, and with none left it plays on") {
  Roamer hero("tagged");
  hero.want(3.6F, 0);
  for (const bool fast : {false, true}) {
    hero.animator.set("fast", fast ? 1 : 0);
    for (int i = 0; i < 40; ++i) {
      hero.run(0.1, 1);
      CHECK((hero.status().clip == "roam_dash") == fast);
    }
  }
  const double time = hero.status().time;
  hero.animator.set("none", 1);
  hero.want(0, 0);
  hero.run(0.5, 5);
  CHECK(hero.status().time == doctest::Approx(time + 0.5));
}

TEST_CASE("matcher: it takes a facing, or the game's own trajectory") {
  Roamer hero("tagged");
  hero.animator.set("fx", 1);
  hero.run(4, 120);
  CHECK(degrees_off(rotate(hero.transform().rotation, {0, 0, 1}), 90) < 15);
  CHECK(length(hero.transform().position) < 0.5F);

  const Vec3 way{0, 0, -1.3F};
  must(set_trajectory(hero.world, hero.entity,
                      Trajectory{{way / 3, way * 2 / 3, way}, {way, way, way}}));
  hero.run(5, 150);
  CHECK(hero.transform().position.z < -4);
  CHECK_FALSE(set_trajectory(hero.world, hero.entity, Trajectory{{Vec3{NAN, 0, 0}}}));
}

TEST_CASE("matcher: it keeps a turn that it is given, and stands still on a deck that moves") {
  Roamer hero;
  hero.run(1, 30);
  hero.transform() = {{50, 0, 0}, from_axis_angle({0, 1, 0}, radians(150))};
  hero.run(3, 90);
  CHECK(degrees_off(rotate(hero.transform().rotation, {0, 0, 1}), 150) < 5);

  Roamer sailor, ashore;
  const Entity deck = sailor.world.create();
  sailor.world.add<Transform>(deck);
  must(attach(sailor.world, sailor.entity, deck));
  for (int frame = 0; frame < 120; ++frame) {
    sailor.world.get<Transform>(deck) = {{frame / 30.0F, 0, 0},
                                         from_axis_angle({0, 1, 0}, radians(frame))};
    for (Roamer* each : {&sailor, &ashore}) each->run(1.0 / 60, 1);
  }
  CHECK(sailor.transform().rotation == near(ashore.transform().rotation, 0.01F));
  const std::size_t toe = *sailor.model.find_joint("toe_l");
  CHECK(sailor.pose()[toe].position() == near(ashore.pose()[toe].position(), 0.005F));
}

TEST_CASE("matcher: a controller's state plays it under a layer, without a pop, and it resumes") {
  Roamer hero("life");
  must(hero.animator.play_layer(0, must(hero.model.clip("talk")), {.weight = 0.1F}));
  hero.run(0.5, 5);
  CHECK_FALSE(match_status(hero.world, hero.entity));
  hero.animator.set("go", 1);
  float jerk = 0;
  Vec3 at = hero.joint("hand_l").position(), step;
  for (int frame = 0; frame < 240; ++frame) {
    const int turns = frame / 40;
    hero.want(1.3F, 100.0F * turns);
    hero.run(1.0 / 60, 1);
    const Vec3 next = hero.joint("hand_l").position() - at;
    jerk = std::max(jerk, distance(next, step));
    at += step = next;
  }
  CHECK(jerk < 0.03F);
  check_resumes(hero);
  must(hero.world.reload(hero.bundle, matched()));
  hero.run(8 * 3600, 1);
  CHECK(is_finite(hero.joint("head")));
}

TEST_CASE("procedural keys: each mistake is named, with its place") {
  const std::string hero = R"("models": {"hero": {"file": "hero.glb")";
  const std::string entity =
      hero + R"(}}, "scenes": {"s": {"entities": [{"name": "e", "model": "hero")";
  const std::pair<std::string, const char*> mistakes[] = {
      {hero + R"(}}, "matchers": {"m": {"clips": ["wlak"]}})", "did you mean \"walk\""},
      {hero + R"(}}, "matchers": {"m": {"clips": []}})", "nothing to match"},
      {hero + R"(}}, "matchers": {"m": {"clips": "idle"}})", "none of these clips travels"},
      {hero + R"(}}, "matchers": {"m": {"clips": "walk", "velocity": "v"}})", "two parameters"},
      {hero + R"(, "humanoid": false}}, "matchers": {"m": {"clips": "walk"}})", "needs a humanoid"},
      {hero + R"(, "springs": {"joint": "plum"}}})", "did you mean \"plume\""},
      {hero + R"(, "springs": {"joint": "plume"}}})", "no bone to swing"},
      {entity + R"(, "ik": {"chain": ["head", "hips"], "target": [0, 0, 0]}}]}})", "is not below"},
      {entity +
           R"(}], "cues": [{"time": 0, "entity": "e", "warp": {"window": "air", "to": "e"}}]}})",
       "window"},
  };
  for (const auto& [text, cause] : mistakes) {
    const Project project;
    project.write_hero();
    project.write("game.json", "{" + text + "}");
    const Run run = project.run("animkiln validate game.json 2>&1");
    INFO(run.out);
    CHECK(contains(run.out, "game.json:1:"));
    CHECK(contains(run.out, cause));
  }
}

}  // namespace
}  // namespace animkiln::test
