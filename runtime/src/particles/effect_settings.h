#pragma once

#include <animkiln/detail/memory.h>
#include <animkiln/particle_effect.h>

#include <string_view>

namespace animkiln::detail {

/// A `ParticleDesc` without its curves, in the runtime's own memory. Its strings lie in the bundle.
struct EffectSettings {
  struct Link {
    std::string_view effect;
    std::uint32_t count;
  };

  double rate = 0;
  double rate_over_distance = 0;
  Vector<ParticleBurst> bursts;
  double delay = 0;
  double duration = 0;
  bool loop = false;
  double prewarm = 0;
  Vector<std::string_view> on_events;

  EmitterShape shape;
  ParticleSpace space{};
  float inherit_velocity = 0;
  Between<double> lifetime;
  Between<float> size;
  Between<float> speed;
  Between<Color> color;
  Between<float> rotation;
  Between<float> spin;

  Vec3 gravity;
  float drag = 0;
  std::optional<ParticleGround> ground;
  std::optional<Link> on_death;

  std::string_view material;
  std::string_view mesh;
  Billboard billboard{};
  float stretch = 0;
  std::uint16_t columns = 1;
  std::uint16_t rows = 1;

  std::uint32_t max_particles = 0;
  std::uint32_t seed = 0;
  bool cosmetic = false;
  std::string_view image;
  std::string_view during;
  float min_weight = 0;
};

EffectSettings read_settings(const ParticleEffect& effect);

}  // namespace animkiln::detail
