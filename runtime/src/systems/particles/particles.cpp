#include <animkiln/character.h>
#include <animkiln/particles.h>

#include <algorithm>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/systems/particles/check_mount.h"
#include "runtime/src/systems/particles/particle_system.h"

namespace animkiln {
namespace {

using detail::check_mount;
using detail::EmitterMode;
using detail::WorldEmitter;

detail::ParticleSystem& system_of(World& world) {
  return detail::use_system<detail::ParticleSystem>(world);
}

WorldEmitter* first_of(const World& world, Entity entity) {
  const auto* system = detail::find_system<detail::ParticleSystem>(world);
  return system != nullptr ? system->first_of(entity) : nullptr;
}

WorldEmitter* primary_of(const World& world, Entity entity) {
  const auto* system = detail::find_system<detail::ParticleSystem>(world);
  return system != nullptr ? system->primary_of(entity) : nullptr;
}

/// The same for a call that needs one.
WorldEmitter* expect_emitter(const World& world, Entity entity, std::string_view call) {
  WorldEmitter* emitter = primary_of(world, entity);
  if (emitter == nullptr) detail::report_missing(world, entity, call, "emitter");
  return emitter;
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
  if (emitter.effect->waits()) emitter.state.mode = EmitterMode::waiting;
  return {};
}

void stop_emitter(World& world, Entity entity, double delay) {
  if (!detail::expect_alive(world, entity, "stop_emitter")) return;
  if (WorldEmitter* emitter = primary_of(world, entity)) emitter->stop(usable_delay(delay));
}

bool is_emitting(const World& world, Entity entity) {
  const WorldEmitter* emitter = primary_of(world, entity);
  return emitter != nullptr && emitter->emitting();
}

void set_emitter_rate(World& world, Entity entity, double rate) {
  WorldEmitter* emitter = expect_emitter(world, entity, "set_emitter_rate");
  if (emitter == nullptr ||
      !detail::expect_argument(rate >= 0 && !std::isinf(rate), "set_emitter_rate"))
    return;
  emitter->set_rate(std::min(rate, max_effect_number));
  emitter->state.rate_changed = true;
}

void emit(World& world, Entity entity, std::uint32_t count) {
  if (WorldEmitter* emitter = expect_emitter(world, entity, "emit")) {
    emitter->state.pending += std::min(count, UINT32_MAX - emitter->state.pending);
  }
}

void teleport_emitter(World& world, Entity entity) {
  if (!detail::expect_alive(world, entity, "teleport_emitter")) return;
  for (WorldEmitter* each = first_of(world, entity); each != nullptr; each = each->next) {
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
  for (const WorldEmitter* each = first_of(world, entity); each != nullptr; each = each->next) {
    detail::add_counts(total, each->counts());
  }
  return total;
}

ParticleCounts particle_counts(const World& world) {
  const auto* system = detail::find_system<detail::ParticleSystem>(world);
  if (system == nullptr) return {};
  ParticleCounts total = system->retired();
  for (const auto& emitter : system->emitters()) detail::add_counts(total, emitter->counts());
  return total;
}

}  // namespace animkiln
