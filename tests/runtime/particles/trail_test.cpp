#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/trails.h>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/trails/trail_system.h"
#include "tests/support/allocations.h"
#include "tests/support/near.h"
#include "tests/support/rig.h"

namespace animkiln::test {
namespace {

using Strip = std::vector<EffectVertex>;

Bundle trail_bundle(const TrailDesc& desc, const char* name = "trail") {
  BundleBuilder builder;
  builder.add(name, encode(desc));
  return must(builder.finish());
}

// Where a point `reach` from the spine is, when the figure has swung for some time.
Vec3 on_arc(float time, float reach) {
  return {reach * std::cos(time * pi / 2), 2.5F, -reach * std::sin(time * pi / 2)};
}

// A figure whose spine swings its hand a quarter turn each second.
struct Fencer {
  explicit Fencer(const TrailDesc& desc) : bundle(trail_bundle(desc)) {
    TestRig rig = stick_figure();
    const auto swing = [](float time, RigPose& pose) {
      pose.joints[stick::spine].rotation = from_axis_angle({0, 1, 0}, time * pi / 2);
    };
    rig.clips = {
        {"swing", 4, swing, LoopMode::loop, false, {{0.25, "on"}, {0.55, "off"}, {0.8, "on"}}}};
    const Bundle figure = rig.bundle();
    entity = spawn_model(world, must(figure.model("rig")));
    must(world.get<Animator>(entity).play(must(figure.clip("swing"))));
  }

  Trail trail() const { return must(bundle.find<Trail>("trail")); }
  void start_blade() {
    must(start_trail(world, entity, trail(), {{"hand"}, TrailAnchor{"hand", {1, 0, 0}}}));
  }

  std::vector<Strip> run(double seconds, int updates = 1) {
    for (int i = 0; i < updates; ++i) world.update(seconds / updates);
    Strip buffer(trail_vertex_count(world));
    std::vector<Strip> strips;
    for (const TrailStrip& strip : fill_trails(world, buffer, {0, 1000, 0})) {
      strips.emplace_back(strip.vertices.begin(), strip.vertices.end());
    }
    return strips;
  }

  Bundle bundle;
  World world;
  Entity entity;
};

const TrailDesc slow_fade{.lifetime = 2, .rate = 20};

TEST_CASE("trails: two anchors follow their arcs at any update size") {
  bool attached = false;
  SUBCASE("on joints") {}
  SUBCASE("on an attached entity") { attached = true; }
  for (const int updates : {1, 3, 60}) {
    Fencer fencer(slow_fade);
    if (attached) {
      const Entity sword = fencer.world.create();
      must(attach(fencer.world, sword, fencer.entity, "hand"));
      must(start_trail(fencer.world, sword, fencer.trail(), {{}, TrailAnchor{{}, {1, 0, 0}}}));
    } else {
      fencer.start_blade();
    }
    const Strip strip = fencer.run(1.5, updates).at(0);
    REQUIRE(strip.size() == 62);
    for (std::size_t i = 0; i <= 30; ++i) {
      const float time = static_cast<float>(i) / 20;
      CHECK(strip[2 * i].position == near(on_arc(time, 1), 1e-3F));
      CHECK(strip[2 * i + 1].position == near(on_arc(time, 2), 2e-3F));
      CHECK(strip[2 * i + 1].uv == near(Vec2{(1.5F - time) / 2, 1}));
    }
  }
}

TEST_CASE("trails: one anchor makes a ribbon that faces the eye and fades with age") {
  TrailDesc desc{.lifetime = 0.52, .rate = 20, .width = 0.2F, .color = {1, 0, 0, 1}};
  desc.width_over_life.keys = {{0, 1}, {1, 0}};
  desc.color_over_life.keys = {{0, Color{}}, {1, Color{1, 1, 1, 0}}};
  Fencer fencer(desc);
  must(start_trail(fencer.world, fencer.entity, fencer.trail(), {{"hand"}}));
  const Strip strip = fencer.run(1.01, 4).at(0);
  CHECK(strip.front().position == near(on_arc(0.49F, 1), 2e-3F));
  CHECK(lerp(strip.back().position, strip[strip.size() - 2].position, 0.5F) ==
        near(on_arc(1.01F, 1), 1e-3F));
  for (std::size_t i = 0; i < strip.size(); i += 2) {
    const float left = 1 - strip[i].uv.x;
    CHECK(distance(strip[i].position, strip[i + 1].position) == near(0.2F * left));
    CHECK(strip[i].position.y == near(2.5F, 1e-3F));
    CHECK(strip[i].color == near(Color{1, 0, 0, left}));
  }
}

TEST_CASE("trails: events switch one on and off at their own times") {
  TrailDesc desc = slow_fade;
  desc.start_on = {"on"};
  desc.stop_on = {"off"};
  for (const int updates : {1, 7, 60}) {
    Fencer fencer(desc);
    fencer.start_blade();
    const std::vector<Strip> strips = fencer.run(1, updates);
    REQUIRE(strips.size() == 2);
    CHECK(strips[0].size() == 14);
    CHECK(strips[0].front().position == near(on_arc(0.25F, 1), 1e-3F));
    CHECK(strips[0].back().position == near(on_arc(0.55F, 2), 2e-3F));
    CHECK(strips[1].front().position == near(on_arc(0.8F, 1), 1e-3F));
  }
}

TEST_CASE("trails: a teleport breaks the ribbon, and a stopped one fades away") {
  Fencer fencer(slow_fade);
  fencer.start_blade();
  fencer.run(0.5);
  fencer.world.get<Transform>(fencer.entity).position.y = 100;
  teleport_trail(fencer.world, fencer.entity);
  const std::vector<Strip> strips = fencer.run(0.5);
  REQUIRE(strips.size() == 2);
  CHECK(strips[0].back().position.y == near(2.5F, 1e-3F));
  CHECK(strips[1].front().position.y == near(102.5F, 1e-3F));

  SUBCASE("stopped") { stop_trail(fencer.world, fencer.entity); }
  SUBCASE("destroyed") { fencer.world.destroy(fencer.entity); }
  CHECK(fencer.run(1.75).size() == 1);
  CHECK(fencer.run(0.25).empty());
  CHECK(trail_vertex_count(fencer.world) == 0);
}

TEST_CASE("trails: a hitch leaves one lifetime of points") {
  Fencer fencer(slow_fade);
  fencer.start_blade();
  CHECK(fencer.run(1e6).at(0).size() == 82);
  CHECK(fencer.run(1e300).at(0).size() <= 84);
}

TEST_CASE("trails: they roll back unless cosmetic, and follow a reload") {
  TrailDesc desc = slow_fade;
  SUBCASE("plain") {}
  SUBCASE("cosmetic") { desc.cosmetic = true; }
  Fencer fencer(desc);
  fencer.start_blade();
  const std::size_t early = fencer.run(0.52, 3).at(0).size();
  std::vector<std::byte> snapshot;
  fencer.world.save(snapshot);
  const Strip late = fencer.run(0.5, 3).at(0);
  must(fencer.world.restore(snapshot));
  CHECK(trail_vertex_count(fencer.world) == (desc.cosmetic ? late.size() : early));
  if (!desc.cosmetic) CHECK(fencer.run(0.5, 3).at(0).at(30).position == late.at(30).position);

  desc.color = {0, 1, 0, 1};
  const Bundle fresh = trail_bundle(desc);
  must(fencer.world.reload(fencer.bundle, fresh));
  CHECK(fencer.run(0.1).at(0).front().color == desc.color);
  must(fencer.world.reload(fresh, trail_bundle(desc, "renamed")));
  CHECK(fencer.run(0.1).empty());
}

TEST_CASE("trails: a steady update allocates nothing") {
  Fencer fencer({.start_on = {"on"}, .stop_on = {"off"}});
  fencer.start_blade();
  fencer.run(4, 120);
  Strip buffer(1000);
  const std::size_t before = allocation_count();
  for (int frame = 0; frame < 300; ++frame) {
    fencer.world.update(1.0 / 30);
    fill_trails(fencer.world, buffer, {});
  }
  CHECK(allocation_count() == before);
}

TEST_CASE("trails: a hitch lays only the strokes that last") {
  Fencer fencer({.lifetime = 2, .rate = 20, .start_on = {"on"}, .stop_on = {"off"}});
  fencer.start_blade();
  fencer.world.update(8 * 3600 + 1);
  // From 1 s before the wrap to "off" at 0.55 s, and from "on" at 0.8 s.
  const std::vector<Strip> strips = fencer.run(0);
  REQUIRE(strips.size() == 2);
  CHECK(strips[0].size() == 2 * 32);
  CHECK(strips[1].size() == 2 * 5);
  const auto& system = *detail::find_system<detail::TrailSystem>(fencer.world);
  CHECK(system.trails()[0].points.capacity() < 200);
}

TEST_CASE("trails: each entity finds its own as others come, go and are restored") {
  const Bundle bundle = trail_bundle({.lifetime = 0.5});
  World world;
  std::vector<Entity> entities;
  for (int i = 0; i < 30; ++i) {
    entities.push_back(world.create());
    for (int again = 0; again <= i % 2; ++again) {
      must(start_trail(world, entities.back(), must(bundle.find<Trail>("trail"))));
    }
  }
  const auto drawn = [&] {
    for (int i = 0; i < 4; ++i) world.update(0.25);
    Strip buffer(trail_vertex_count(world));
    std::vector<Entity> owners;
    for (const TrailStrip& strip : fill_trails(world, buffer, {})) owners.push_back(strip.entity);
    return owners;
  };
  for (int i = 0; i < 10; ++i) world.destroy(entities[i]);
  std::vector<std::byte> snapshot;
  world.save(snapshot);
  for (int pass = 0; pass < 2; ++pass) {
    CHECK(drawn() == std::vector(entities.begin() + 10, entities.end()));
    for (int i = 10; i < 15; ++i) stop_trail(world, entities[i]);
    for (int i = 15; i < 20; ++i) world.destroy(entities[i]);
    CHECK(drawn() == std::vector(entities.begin() + 20, entities.end()));
    must(world.restore(snapshot));
  }
}

TEST_CASE("trails: bad settings and anchors are refused") {
  for (const TrailDesc& desc :
       {TrailDesc{.lifetime = 0}, TrailDesc{.rate = 1e8}, TrailDesc{.width = -1}}) {
    BundleBuilder builder;
    builder.add("bad", encode(desc));
    CHECK(!builder.finish());
  }
  Fencer fencer(slow_fade);
  CHECK(!start_trail(fencer.world, fencer.entity, fencer.trail(), {{"tail"}}));
  CHECK(!start_trail(fencer.world, fencer.entity, fencer.trail(), {{{}, {INFINITY, 0, 0}}}));
  CHECK(!start_trail(fencer.world, Entity{}, fencer.trail()));
}

}  // namespace
}  // namespace animkiln::test
