#include "tests/runtime/particles/show.h"
#include "tests/support/simd.h"

namespace animkiln::test {
namespace {

// dv/dt = gravity - drag * v in small midpoint steps, which share nothing with the closed form.
std::pair<double, double> integrate(double speed, double gravity, double drag, double seconds) {
  constexpr int steps = 4000;
  const double dt = seconds / steps;
  double position = 0;
  for (int i = 0; i < steps; ++i) {
    const double middle = speed + (gravity - drag * speed) * dt / 2;
    position += middle * dt;
    speed += (gravity - drag * middle) * dt;
  }
  return {position, speed};
}

// One particle that is dropped from a height of 5 with 2 m/s along Z, and lands after 1 s.
Particle dropped(ParticleGround ground, double seconds, int updates) {
  ParticleDesc desc = burst_effect(1);
  desc.speed = 2;
  desc.gravity = {0, -10, 0};
  desc.ground = ground;
  const auto particles = Show(desc, {}, {{0, 5, 0}}).run(seconds, updates).list();
  REQUIRE(particles.size() == 1);
  return particles[0];
}

TEST_CASE("particles: every SIMD target follows gravity and drag") {
  for (const float drag : {0.0F, 1e-5F, 0.1F, 1.0F, 60.0F}) {
    ParticleDesc desc = steady_effect(7);
    desc.speed = 3;
    desc.gravity = {0, -10, 0};
    desc.drag = drag;
    Show show(desc);
    show.run(2.7, 3);
    on_each_simd_target([&] {
      for (const Particle& particle : show.list()) {
        const auto [y, rising] = integrate(0, -10, drag, particle.age);
        const auto [z, forward] = integrate(3, 0, drag, particle.age);
        CHECK(particle.position == near(Vec3{0, static_cast<float>(y), static_cast<float>(z)}));
        CHECK(particle.velocity ==
              near(Vec3{0, static_cast<float>(rising), static_cast<float>(forward)}));
      }
    });
  }
}

TEST_CASE("particles: every SIMD target reads the over-life curves at age / lifetime") {
  ParticleDesc desc = steady_effect(41);
  desc.lifetime = {2, 3};
  desc.size = 2;
  desc.color = Color{1, 0.5F, 1, 1};
  desc.rotation = 1;
  desc.spin = 2;
  desc.columns = desc.rows = 2;
  desc.size_over_life.keys = {{0, 0}, {0.3, 1}, {1, 0}};
  desc.color_over_life.keys = {{0, Color{}}, {1, Color{1, 0, 0.5F, 0}}};
  desc.velocity_over_life.keys = {{0, Vec3{0, 1, 0}}, {1, Vec3{2, 1, 0}}};
  desc.frame_over_life.keys = {{0, 0}, {1, 4}};
  Show show(desc);
  show.run(3.1, 5);
  on_each_simd_target([&] {
    for (const Particle& particle : show.list()) {
      const auto age = static_cast<float>(particle.age);
      const auto u = static_cast<float>(particle.age / particle.lifetime);
      CHECK(particle.size == near(2 * (u < 0.3F ? u / 0.3F : (1 - u) / 0.7F)));
      CHECK(particle.color == near(Color{1, 0.5F * (1 - u), 1 - u / 2, 1 - u}));
      CHECK(particle.velocity == near(Vec3{2 * u, 1, 0}));
      CHECK(particle.position == near(Vec3{u * age, age, 0}));
      CHECK(particle.rotation == near(1 + 2 * age));
      CHECK(particle.frame == static_cast<std::uint32_t>(4 * u));
    }
  });
}

TEST_CASE("particles: every SIMD target gives the same bits") {
  Show show(busy_effects());
  const std::vector<Particle> first = show.run(3, 20).list();
  on_each_simd_target([&] {
    const std::vector<Particle> again = show.list();
    for (std::size_t i = 0; i < first.size(); ++i) {
      REQUIRE(again[i].position == first[i].position);
      REQUIRE(again[i].color == first[i].color);
      REQUIRE(again[i].size == first[i].size);
    }
  });
}

TEST_CASE("particles: a step in a curve stays a step") {
  ParticleDesc desc = burst_effect(1);
  desc.lifetime = 1;
  desc.size = 1;
  desc.size_over_life = {{{0, 1}, {0.3, 5}}, Interpolation::step};
  CHECK(Show(desc).run(0.299).list()[0].size == 1);
  CHECK(Show(desc).run(0.3, 3).list()[0].size == 5);
}

TEST_CASE("particles: local ones move with their emitter, and world ones stay") {
  ParticleDesc desc = burst_effect(1);
  desc.speed = 1;
  const Transform place{{0, 1, 0}, from_axis_angle({0, 1, 0}, pi / 2)};
  CHECK(Show(desc, {}, place).run(2, 4, {0, 0, 5}).list()[0].position == near(Vec3{2, 1, 0}));
  desc.space = ParticleSpace::local;
  const Particle local = Show(desc, {}, place).run(2, 4, {0, 0, 5}).list()[0];
  CHECK(local.position == near(Vec3{2, 1, 10}));
  CHECK(local.velocity == near(Vec3{1, 0, 0}));
}

TEST_CASE("particles: they bounce off the ground at the time that they reach it") {
  for (const int updates : update_counts) {
    // It leaves at 5 m/s, so it tops out at 1.25 m after 0.5 s; the next hop is half as long.
    CHECK(dropped({.bounce = 0.5F}, 1.5, updates).position == near(Vec3{0, 1.25F, 3}));
    CHECK(dropped({.bounce = 0.5F}, 2.25, updates).position == near(Vec3{0, 0.3125F, 4.5F}));
    CHECK(dropped({.bounce = 0.5F, .friction = 0.5F}, 1.5, updates).position.z == near(2.5F));
    // The hops' lengths halve and so do their speeds: 2 + 1 + 1/4 + 1/16 and so on.
    const Particle resting = dropped({.bounce = 0.5F, .friction = 0.5F}, 50, updates);
    CHECK(resting.position == near(Vec3{0, 0, 2 + 4.0F / 3}, 1e-3F));
    CHECK(resting.velocity == Vec3{});
    CHECK(dropped({.bounce = 0}, 3, updates).position == near(Vec3{0, 0, 6}));
  }
}

TEST_CASE("particles: they die on the ground, however they come to it") {
  ParticleDesc desc = burst_effect(1);
  desc.ground = {.height = -5, .die = true};
  Transform place;
  double landing = 0;
  SUBCASE("falling") {
    desc.gravity = {0, -10, 0};
    landing = 1;
  }
  SUBCASE("at the speed that drag allows") {
    desc.gravity = {0, -100, 0};
    desc.drag = 100;
    landing = 5.01;
  }
  SUBCASE("carried by the velocity curve") {
    desc.velocity_over_life.keys = {{0, Vec3{0, -2, 0}}};
    landing = 2.5;
  }
  SUBCASE("before upward gravity turns them round") {
    desc.gravity = {0, 2, 0};
    desc.speed = 6;
    place.rotation = from_axis_angle({1, 0, 0}, pi / 2);
    landing = 1;
  }
  CHECK(Show(desc, {}, place).run(landing - 1e-3, 7).counts().alive == 1);
  CHECK(Show(desc, {}, place).run(landing + 1e-3, 7).counts() == ParticleCounts{0, 1, 0});
  CHECK(Show(desc, {}, place).run(50).counts().alive == 0);
}

TEST_CASE("particles: a death fires a sub-emitter, where and when it happens") {
  ParticleDesc rocket = burst_effect(1);
  rocket.speed = 3;
  rocket.lifetime = 1;
  rocket.on_death = {"star"};
  ParticleDesc star = burst_effect(4);
  star.lifetime = 2;
  star.inherit_velocity = 1.0F / 3;
  star.on_death = {"ash", 2};
  ParticleDesc ash = idle_effect();
  ash.lifetime = 1;
  SUBCASE("in world space") {}
  SUBCASE("from local space") { rocket.space = ParticleSpace::local; }
  SUBCASE("into local space") { star.space = ParticleSpace::local; }

  for (const int updates : update_counts) {
    Show show({{"rocket", rocket}, {"star", star}, {"ash", ash}}, {}, {{1, 0, 0}});
    CHECK(show.run(1.5, updates).counts() == ParticleCounts{4, 5, 0});
    CHECK(show.list()[3].position == near(Vec3{1, 0, 3.5F}));
    CHECK(show.run(2, updates).counts() == ParticleCounts{8, 13, 0});
    CHECK(show.list()[7].position == near(Vec3{1, 0, 5}));
    CHECK(show.finished == 0);
    CHECK(show.run(1, updates).finished == 1);
    CHECK(Show({{"rocket", rocket}, {"star", star}, {"ash", ash}}).run(9, updates).counts() ==
          ParticleCounts{0, 13, 0});
  }
}

}  // namespace
}  // namespace animkiln::test
