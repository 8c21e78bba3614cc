#pragma once

#include <animkiln/bundle.h>
#include <animkiln/particles.h>

#include <string>
#include <utility>
#include <vector>

#include "tests/support/near.h"

namespace animkiln::test {

using NamedEffects = std::vector<std::pair<std::string, ParticleDesc>>;

inline Bundle bundle_of(const NamedEffects& effects) {
  BundleBuilder builder;
  for (const auto& [name, desc] : effects) builder.add(name, encode(desc));
  return must(builder.finish());
}

/// Particles that stay where they are born for 100 s, and no emission.
inline ParticleDesc idle_effect() {
  ParticleDesc desc;
  desc.lifetime = 100;
  desc.speed = 0;
  return desc;
}

inline ParticleDesc steady_effect(double rate) {
  ParticleDesc desc = idle_effect();
  desc.rate = rate;
  return desc;
}

inline ParticleDesc burst_effect(std::uint32_t count) {
  ParticleDesc desc = idle_effect();
  desc.bursts = {{.count = count}};
  desc.max_particles = count;
  return desc;
}

/// Rockets that bounce and burst into stars, with every random range and curve in use.
inline NamedEffects busy_effects() {
  ParticleDesc rocket = steady_effect(37);
  rocket.bursts = {{.time = 0.21, .interval = 0.43, .count = 9}};
  rocket.shape = {.type = EmitterShape::Type::sphere, .radius = 0.5F};
  rocket.lifetime = {0.5, 1.5};
  rocket.speed = {1, 4};
  rocket.size = {0.1F, 0.4F};
  rocket.rotation = {0, 3};
  rocket.spin = {-2, 2};
  rocket.color = {{1, 0, 0, 1}, {0, 1, 1, 0.5F}};
  rocket.gravity = {0, -10, 0};
  rocket.drag = 0.7F;
  rocket.ground = {.height = -1, .bounce = 0.6F, .friction = 0.1F};
  rocket.size_over_life.keys = {{0, 1}, {1, 0.2F}};
  rocket.on_death = {"star", 3};
  ParticleDesc star = rocket;
  star.on_death.reset();
  star.inherit_velocity = 0.5F;
  star.velocity_over_life.keys = {{0, Vec3{1, 1, 0}}, {1, Vec3{0, -1, 2}}};
  return {{"rocket", rocket}, {"star", star}};
}

/// A world with one entity, whose emitter runs the first of the effects.
struct Show {
  explicit Show(const NamedEffects& effects, const EmitterOptions& options = {},
                const Transform& place = {}, const WorldOptions& threads = {})
      : bundle(bundle_of(effects)), world(threads), entity(world.create()) {
    world.add<Transform>(entity, place);
    must(start_emitter(world, entity, effect(effects.front().first), options));
  }
  explicit Show(const ParticleDesc& desc, const EmitterOptions& options = {},
                const Transform& place = {})
      : Show({{"effect", desc}}, options, place) {}

  ParticleEffect effect(const std::string& name = "effect") const {
    return must(bundle.find<ParticleEffect>(name));
  }

  /// Meanwhile it moves the entity evenly at `velocity`, and counts what has `finished`.
  Show& run(double seconds, int updates = 1, Vec3 velocity = {}) {
    for (int i = 0; i < updates; ++i) {
      world.get<Transform>(entity).position += velocity * static_cast<float>(seconds / updates);
      world.update(seconds / updates);
      for (const Event& event : world.events())
        finished += event.type == EventType::finished ? 1 : 0;
    }
    return *this;
  }

  ParticleCounts counts() const { return particle_counts(world, entity); }
  std::vector<Particle> list() const { return list_particles(world, entity); }

  Bundle bundle;
  World world;
  Entity entity;
  int finished = 0;
};

inline void add_emitters(Show& show, const char* effect, int count) {
  for (int i = 0; i < count; ++i)
    must(start_emitter(show.world, show.world.create(), show.effect(effect)));
}

/// The ways to cut a stretch of time that must all give one result.
inline constexpr int update_counts[] = {1, 7, 60};

inline void check_same(const std::vector<Particle>& got, const std::vector<Particle>& want) {
  REQUIRE(got.size() == want.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    REQUIRE(got[i].position == near(want[i].position));
    REQUIRE(got[i].velocity == near(want[i].velocity));
    REQUIRE(got[i].color == near(want[i].color));
    REQUIRE(got[i].size == near(want[i].size));
    REQUIRE(got[i].rotation == near(want[i].rotation));
    REQUIRE(std::abs(got[i].age - want[i].age) < 1e-6);
  }
}

}  // namespace animkiln::test
