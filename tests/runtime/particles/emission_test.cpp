#include <array>
#include <functional>
#include <limits>

#include "tests/runtime/particles/show.h"

namespace animkiln::test {
namespace {

using Shape = EmitterShape::Type;

std::vector<Particle> sample_of(EmitterShape shape) {
  ParticleDesc desc = burst_effect(20'000);
  desc.shape = shape;
  desc.speed = 1;
  return Show(desc).run(0).list();
}

using Measure = std::function<float(const Particle&)>;

// A chi-squared test that two measures from 0 to 1 are uniform and independent. With 63 degrees of
// freedom, a fair sample passes 120 once in fifty thousand.
void check_uniform(const std::vector<Particle>& sample, const Measure& first,
                   const Measure& second) {
  std::array<int, 64> cells{};
  int outside = 0;
  const auto cell = [&](float share) {
    outside += share < -1e-3F || share > 1 + 1e-3F ? 1 : 0;
    return std::min(std::max(static_cast<int>(share * 8), 0), 7);
  };
  for (const Particle& particle : sample)
    ++cells[cell(first(particle)) * 8 + cell(second(particle))];
  const double expected = static_cast<double>(sample.size()) / 64;
  double chi_squared = 0;
  for (const int count : cells) chi_squared += (count - expected) * (count - expected) / expected;
  CHECK(outside == 0);
  CHECK(chi_squared < 120);
}

float around(Vec3 v) { return std::atan2(v.y, v.x) / (2 * pi) + 0.5F; }
float heading(const Particle& p) { return around(p.velocity); }
float bearing(const Particle& p) { return around(p.position); }
float ball_share(const Particle& p) { return std::pow(length(p.position) / 2, 3.0F); }
float disc_share(const Particle& p) { return dot(p.position, p.position) / 4; }

TEST_CASE("particles: shapes are sampled uniformly") {
  const auto sphere = sample_of({Shape::sphere, 2});
  check_uniform(sphere, heading, [](const Particle& p) { return (p.velocity.z + 1) / 2; });
  check_uniform(sphere, bearing, ball_share);
  CHECK(sphere[0].velocity == near(normalize(sphere[0].position)));

  const auto half = sample_of({Shape::hemisphere, 2});
  check_uniform(half, ball_share, [](const Particle& p) { return p.velocity.z; });

  const auto shell = sample_of({Shape::sphere, 2, 0.5F});
  check_uniform(shell, bearing,
                [](const Particle& p) { return (ball_share(p) - 0.125F) / 0.875F; });

  const auto box = sample_of({.type = Shape::box, .size = {2, 4, 8}});
  const auto across = [](const Particle& p) { return p.position.x / 2 + 0.5F; };
  check_uniform(box, across, [](const Particle& p) { return p.position.y / 4 + 0.5F; });
  check_uniform(box, across, [](const Particle& p) { return p.position.z / 8 + 0.5F; });
  CHECK(box[0].velocity == Vec3{0, 0, 1});

  const auto cone = sample_of({.type = Shape::cone, .radius = 2, .angle = radians(60)});
  check_uniform(cone, heading, [](const Particle& p) { return (1 - p.velocity.z) * 2; });
  check_uniform(cone, bearing, disc_share);

  const auto circle = sample_of({Shape::circle, 2});
  check_uniform(circle, bearing, disc_share);
  CHECK(circle[0].velocity == near(normalize(circle[0].position)));
  CHECK(length(sample_of({Shape::circle, 2, 0})[0].position) == near(2.0F));

  const auto edge = sample_of({.type = Shape::edge, .size = {2, 0, 0}});
  check_uniform(
      edge, [&](const Particle& p) { return across(p) + p.position.y + p.position.z; },
      [&](const Particle& p) { return std::fmod(across(p) * 8, 1.0F); });
}

TEST_CASE("particles: random values are uniform, and independent of each other") {
  ParticleDesc desc = burst_effect(20'000);
  desc.lifetime = {1, 2};
  desc.size = desc.speed = desc.rotation = {0, 1};
  desc.color = {{0, 0, 0, 0}, {1, 1, 1, 1}};
  const auto sample = Show(desc).run(0).list();
  const Measure measures[] = {
      [](const Particle& p) { return static_cast<float>(p.lifetime - 1); },
      [](const Particle& p) { return p.size; }, [](const Particle& p) { return p.velocity.z; },
      [](const Particle& p) { return p.rotation; }, [](const Particle& p) { return p.color.g; }};
  for (std::size_t i = 0; i < std::size(measures); ++i) {
    for (std::size_t j = 0; j < i; ++j) check_uniform(sample, measures[i], measures[j]);
  }
}

TEST_CASE("particles: random values come from the seed and the emitter") {
  ParticleDesc desc = burst_effect(1);
  desc.speed = {0, 1};
  const auto speed = [&](const EmitterOptions& options) {
    return Show(desc, options).run(0).list()[0].velocity.z;
  };
  const float first = speed({});
  CHECK(speed({}) == first);
  CHECK(speed({.seed = 1}) != speed({.seed = 2}));

  Show show(desc);
  const Entity other = show.world.create();
  must(start_emitter(show.world, other, show.effect()));
  show.run(0);
  CHECK(list_particles(show.world, other)[0].velocity.z != first);
  desc.seed = 5;
  CHECK(speed({}) != first);
}

TEST_CASE("particles: particle n is born at n / rate, and dies when its age reaches its lifetime") {
  ParticleDesc desc = steady_effect(10);
  desc.lifetime = 0.5;
  for (const int updates : {1, 7, 10, 60}) {
    Show show(desc);
    CHECK(show.run(1, updates).counts() == ParticleCounts{5, 11, 0});
    CHECK(show.list().front().age == doctest::Approx(0.4));
    CHECK(show.list().back().age < 1e-6);
  }
}

TEST_CASE("particles: a still emitter gives the same particles at any update size") {
  for (const double seconds : {0.9, 4.3}) {
    Show whole(busy_effects());
    whole.run(seconds);
    CHECK(whole.counts().alive > 50);
    for (const int updates : {2, 7, 60, 1000}) {
      Show cut(busy_effects());
      CHECK(cut.run(seconds, updates).counts() == whole.counts());
      check_same(cut.list(), whole.list());
    }
  }
}

TEST_CASE("particles: delay, duration, loop and repeating bursts") {
  for (const int updates : update_counts) {
    ParticleDesc flow = steady_effect(10);
    flow.delay = 0.5;
    flow.duration = 1;
    CHECK(Show(flow).run(0.49, updates).counts().spawned == 0);
    CHECK(Show(flow).run(3, updates).counts().spawned == 10);
    CHECK(Show(flow, {.delay = 1}).run(1.75, updates).counts().spawned == 3);
    flow.loop = true;
    CHECK(Show(flow).run(3, updates).counts().spawned == 26);

    ParticleDesc bursts = idle_effect();
    bursts.bursts = {{.time = 0.1, .interval = 0.2, .count = 2, .cycles = 3}};
    CHECK(Show(bursts).run(0.3, updates).counts().spawned == 4);
    CHECK(Show(bursts).run(9, updates).counts().spawned == 6);
    bursts.duration = 1;
    bursts.loop = true;
    CHECK(Show(bursts).run(2.35, updates).counts().spawned == 16);
    bursts.bursts[0].cycles = 0;
    CHECK(Show(bursts).run(2.35, updates).counts().spawned == 24);
    bursts.loop = false;
    CHECK(Show(bursts).run(9, updates).counts().spawned == 10);
  }
}

TEST_CASE("particles: a prewarmed effect is as one that has been running") {
  NamedEffects warm = busy_effects();
  warm[0].second.prewarm = 2;
  check_same(Show(warm).run(0.5, 3).list(), Show(busy_effects()).run(2.5, 9).list());
}

TEST_CASE("particles: births are spread along the way of a moving emitter") {
  for (const int updates : update_counts) {
    ParticleDesc desc = steady_effect(10);
    CHECK(Show(desc).run(1, updates, {5, 0, 0}).list()[3].position == near(Vec3{1.5F, 0, 0}));
    desc.inherit_velocity = 0.5F;
    CHECK(Show(desc).run(1, updates, {4, 0, 0}).list()[0].position == near(Vec3{2, 0, 0}, 1e-3F));

    desc = idle_effect();
    desc.rate_over_distance = 4;
    Show show(desc);
    CHECK(show.run(1, updates).counts().spawned == 0);
    const auto trail = show.run(1, updates, {0, 3, 0}).list();
    REQUIRE(trail.size() == 12);
    CHECK(trail[4].position == near(Vec3{0, 1.25F, 0}));
  }
}

TEST_CASE("particles: a turning emitter fans its births out") {
  ParticleDesc desc = steady_effect(2);
  desc.speed = 1;
  Show show(desc);
  show.world.get<Transform>(show.entity).rotation = from_axis_angle({0, 1, 0}, pi / 2);
  CHECK(show.run(1).list()[1].velocity == near(normalize(Vec3{1, 0, 1})));
}

TEST_CASE("particles: a teleport leaves no streak") {
  ParticleDesc desc = steady_effect(10);
  desc.rate_over_distance = 10;
  desc.inherit_velocity = 1;
  Show show(desc);
  show.run(0.5);
  teleport_emitter(show.world, show.entity);
  const auto particles = show.run(0.5, 1, {200, 0, 0}).list();
  REQUIRE(particles.size() == 11);
  for (std::size_t i = 0; i < particles.size(); ++i)
    CHECK(particles[i].position.x == (i < 6 ? 0 : 100));
}

TEST_CASE("particles: the rate changes without a jump in the beat") {
  Show show(steady_effect(1));
  show.run(0.5);
  set_emitter_rate(show.world, show.entity, 10);
  set_emitter_rate(show.world, show.entity, std::numeric_limits<double>::quiet_NaN());
  set_emitter_rate(show.world, show.entity, -1);
  // Half of the way to the next birth was done, so it comes after 0.05 s.
  const auto particles = show.run(0.3).list();
  REQUIRE(particles.size() == 4);
  CHECK(particles[1].age == doctest::Approx(0.25));

  set_emitter_rate(show.world, show.entity, 0);
  CHECK(show.run(200).counts() == ParticleCounts{0, 4, 0});
  CHECK(is_emitting(show.world, show.entity));
  emit(show.world, show.entity, 7);
  CHECK(show.run(1).counts() == ParticleCounts{7, 11, 0});
  CHECK(show.list()[0].age == doctest::Approx(1));
}

TEST_CASE("particles: a full pool drops births") {
  for (const int updates : update_counts) {
    ParticleDesc desc = steady_effect(100);
    desc.max_particles = 10;
    desc.bursts = {{.count = 4}};
    CHECK(Show(desc).run(1, updates).counts() == ParticleCounts{10, 10, 95});
  }
}

TEST_CASE("particles: a long hitch or an absurd effect costs no more than a full pool") {
  ParticleDesc desc = steady_effect(1000);
  desc.lifetime = 1;
  CHECK(Show(desc).run(1e7).counts() == ParticleCounts{1000, 10'000'000'001, 0});

  NamedEffects effects = busy_effects();
  for (auto& [name, effect] : effects) {
    effect.rate = 1e9;
    effect.max_particles = 50;
    effect.bursts = {{.interval = 1e-9, .count = UINT32_MAX}};
    effect.ground = {.height = -1, .bounce = 1};
  }
  effects[0].second.on_death->count = UINT32_MAX;
  Show show(effects);
  for (const double dt : {1.0, 1e6, 1e300, 0.01}) CHECK(show.run(dt).counts().alive <= 100);
  CHECK(show.counts().dropped > 0);
}

TEST_CASE("particles: ten hours of updates leave the beat where it was") {
  ParticleDesc desc = steady_effect(0.5);
  desc.lifetime = 3;
  desc.speed = 1;
  Show show(desc);
  show.run(36'000.25, 36'001);
  CHECK(show.counts() == ParticleCounts{2, 18'001, 0});
  CHECK(show.list()[1].position == near(Vec3{0, 0, 0.25F}));
}

}  // namespace
}  // namespace animkiln::test
