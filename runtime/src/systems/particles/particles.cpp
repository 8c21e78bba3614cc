#include <animkiln/character.h>
#include <animkiln/particles.h>

#include <algorithm>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/particles/check_mount.h"
#include "runtime/src/systems/particles/particle_system.h"

namespace animkiln {
namespace {

using detail::check_mount;
using detail::EmitterMode;
using detail::WorldEmitter;

detail::ParticleSystem& system_of(const World& world) {
  return detail::WorldCore::of(world).system<detail::ParticleSystem>();
}

double usable_delay(double delay) { return delay > 0 && std::isfinite(delay) ? delay : 0; }

Result<> fire(World& world, Entity entity, const Transform& place, const ParticleEffect& effect,
              const BurstOptions& options) {
  const Result<WorldEmitter*> added = system_of(world).add(
      effect, {entity, options.joint, place, usable_delay(options.delay), options.seed});
  if (!added) return added.error();
  (*added)->state.mode = options.count ? EmitterMode::spent : EmitterMode::one_shot;
  (*added)->state.pending = options.count.value_or(0);
  return {};
}

}  // namespace

Result<> start_emitter(World& world, Entity entity, const ParticleEffect& effect,
                       const EmitterOptions& options) {
  if (Result<> mountable = check_mount(world, entity, options.joint, effect); !mountable)
    return mountable;
  detail::ParticleSystem& system = system_of(world);
  WorldEmitter* old = system.primary_of(entity);
  const double delay = usable_delay(options.delay);
  const Result<WorldEmitter*> added =
      system.add(effect, {entity, options.joint, {}, delay, options.seed});
  if (!added) return added.error();
  if (old != nullptr) {
    old->stop(delay);
    old->mount.primary = false;
  }
  WorldEmitter& emitter = **added;
  emitter.mount.primary = true;
  emitter.mount.destroy_entity = options.destroy_entity;
  if (!emitter.effect->events.empty()) emitter.state.mode = EmitterMode::waiting;
  return {};
}

void stop_emitter(World& world, Entity entity, double delay) {
  if (WorldEmitter* emitter = system_of(world).primary_of(entity))
    emitter->stop(usable_delay(delay));
}

bool is_emitting(const World& world, Entity entity) {
  const WorldEmitter* emitter = system_of(world).primary_of(entity);
  return emitter != nullptr && emitter->emitting();
}

void set_emitter_rate(World& world, Entity entity, double rate) {
  WorldEmitter* emitter = system_of(world).primary_of(entity);
  if (emitter == nullptr || !(rate >= 0) || std::isinf(rate)) return;
  emitter->set_rate(std::min(rate, max_effect_number));
  emitter->state.rate_changed = true;
}

void emit(World& world, Entity entity, std::uint32_t count) {
  if (WorldEmitter* emitter = system_of(world).primary_of(entity)) {
    emitter->state.pending += std::min(count, UINT32_MAX - emitter->state.pending);
  }
}

void teleport_emitter(World& world, Entity entity) {
  for (WorldEmitter* each = system_of(world).first_of(entity); each != nullptr; each = each->next) {
    each->state.teleported = true;
  }
}

Result<> burst(World& world, Entity entity, const ParticleEffect& effect,
               const BurstOptions& options) {
  if (Result<> mountable = check_mount(world, entity, options.joint, effect); !mountable)
    return mountable;
  return fire(world, entity, {}, effect, options);
}

Result<> burst_at(World& world, const Transform& place, const ParticleEffect& effect,
                  const BurstOptions& options) {
  if (!is_finite(place)) return effect.error("cannot burst at a place that is not finite");
  return fire(world, {}, {place.position, normalize(place.rotation), place.scale}, effect, options);
}

bool has_particles(const World& world, Entity entity) {
  return world.has<detail::Tally<false>>(entity) || world.has<detail::Tally<true>>(entity);
}

ParticleCounts particle_counts(const World& world, Entity entity) {
  ParticleCounts total;
  if (const auto* tally = world.find<detail::Tally<false>>(entity))
    detail::add_counts(total, tally->counts);
  if (const auto* tally = world.find<detail::Tally<true>>(entity))
    detail::add_counts(total, tally->counts);
  for (const WorldEmitter* each = system_of(world).first_of(entity); each != nullptr;
       each = each->next) {
    detail::add_counts(total, each->counts());
  }
  return total;
}

ParticleCounts particle_counts(const World& world) {
  const detail::ParticleSystem& system = system_of(world);
  ParticleCounts total = system.retired();
  for (const auto& emitter : system.emitters()) detail::add_counts(total, emitter->counts());
  return total;
}

}  // namespace animkiln
