#pragma once

#include <animkiln/math.h>
#include <animkiln/name.h>
#include <animkiln/particle_effect.h>
#include <animkiln/particle_output.h>
#include <animkiln/world.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

// Particles in a world. An entity has one emitter at most, and any number of one-shot bursts.
// Particles outlive both their emitter and its entity. Times are in seconds.
namespace animkiln {

struct EmitterOptions {
  Name joint{};                         ///< Of the entity's own model, to attach to.
  double delay = 0;                     ///< How far into the coming updates it starts.
  std::optional<std::uint64_t> seed{};  ///< In place of one made from the entity.
  bool destroy_entity = false;          ///< When the emitter has finished.
};

/// Starts the entity's emitter from where the entity is now, and stops the one that it had. When
/// its emission is over and its last particle has died, the emitter reports `finished` and is
/// removed. Fails on a stale entity, an unknown joint, or sub-emitters that are missing or cycle.
ANIMKILN_API Result<> start_emitter(World& world, Entity entity, const ParticleEffect& effect,
                                    const EmitterOptions& options = {});
/// Ends the emission, `delay` into the coming updates.
ANIMKILN_API void stop_emitter(World& world, Entity entity, double delay = 0);
/// Whether the entity has an emitter that has neither been stopped nor run out.
ANIMKILN_API bool is_emitting(const World& world, Entity entity);
/// Particles a second from now on. A rate that is negative or not finite is ignored.
ANIMKILN_API void set_emitter_rate(World& world, Entity entity, double rate);
/// Adds particles to the entity's emitter, at the start of the next update.
ANIMKILN_API void emit(World& world, Entity entity, std::uint32_t count);
/// The entity has jumped, or will before the next update: nothing is emitted along the way.
ANIMKILN_API void teleport_emitter(World& world, Entity entity);

struct BurstOptions {
  Name joint{};                          ///< Of the entity's own model, to attach to.
  double delay = 0;                      ///< How far into the coming updates it fires.
  std::optional<std::uint32_t> count{};  ///< This many at once, in place of the effect's emission.
  std::optional<std::uint64_t> seed{};
};

/// Plays an effect once, beside the entity's emitter, even if the entity is destroyed meanwhile.
/// It does not loop or report `finished`, and emission that has no end stops after a second.
ANIMKILN_API Result<> burst(World& world, Entity entity, const ParticleEffect& effect,
                            const BurstOptions& options = {});
/// The same at a place in the world, with no entity.
ANIMKILN_API Result<> burst_at(World& world, const Transform& place, const ParticleEffect& effect,
                               const BurstOptions& options = {});

struct ParticleCounts {
  std::uint64_t alive = 0;
  std::uint64_t spawned = 0;
  std::uint64_t dropped = 0;  ///< Births that found the pool full. They are not `spawned`.
  bool operator==(const ParticleCounts&) const = default;
};

/// Whether the entity has ever had an emitter or a burst.
ANIMKILN_API bool has_particles(const World& world, Entity entity);
/// Over every emitter and burst that the entity has had, with their sub-emitters.
ANIMKILN_API ParticleCounts particle_counts(const World& world, Entity entity);
/// Over the whole world.
ANIMKILN_API ParticleCounts particle_counts(const World& world);

/// One particle, in world space.
struct Particle : ParticleInstance {
  double age = 0;
  double lifetime = 0;
};

/// The particles that `particle_counts` calls alive, oldest first. For tools and tests: a renderer
/// calls `fill_particles`.
ANIMKILN_API std::vector<Particle> list_particles(const World& world, Entity entity);

namespace detail {
using ParticlePredicate = bool (*)(void* context, const Particle& particle);
ANIMKILN_API std::size_t kill_particles(World& world, std::optional<Entity> entity,
                                        ParticlePredicate predicate, void* context);
}  // namespace detail

/// Kills the particles for which `predicate(const Particle&)` holds, and says how many: those of
/// one entity, or with `std::nullopt` of the whole world. They fire no sub-emitter.
template <class Predicate>
std::size_t kill_particles(World& world, std::optional<Entity> entity, Predicate predicate) {
  const auto call = [](void* context, const Particle& particle) -> bool {
    return (*static_cast<Predicate*>(context))(particle);
  };
  return detail::kill_particles(world, entity, call, &predicate);
}

}  // namespace animkiln
