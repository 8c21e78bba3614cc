#include <utility>

#include "runtime/src/math/seeds.h"
#include "runtime/src/systems/particles/particle_system.h"

// What an emitter that waits for events or a window sets off.
namespace animkiln::detail {

void ParticleSystem::fire_on_events(double dt) {
  events_.rebuild(world_.events());
  windows_.sort();
  dt = std::min(dt, longest_update);
  // NOLINTNEXTLINE(modernize-loop-convert): firing adds to the list.
  for (std::size_t i = 0, count = emitters_.size(); i < count; ++i) {
    WorldEmitter& emitter = *emitters_[i];
    if (emitter.mount.in_window) {
      const WorldEmitter* owner = primary_of(emitter.mount.entity);
      emitter.mount.in_window = owner != nullptr && owner->state.mode == EmitterMode::waiting &&
                                owner->effect == emitter.effect && owner->effect->events.empty();
      if (!emitter.mount.in_window) emitter.stop(0);
    }
    if (emitter.state.mode != EmitterMode::waiting) continue;
    if (!emitter.effect->events.empty()) {
      if (!events_.empty()) fire_shots(emitter, dt);
    } else if (emitter.mount.primary && dt > 0) {
      follow_window(emitter, dt);
    }
  }
}

WorldEmitter& ParticleSystem::create_shot(WorldEmitter& waiting, std::uint64_t firing,
                                          double delay) {
  WorldEmitter& shot =
      create(waiting.mount.effect, {waiting.mount.entity, waiting.mount.joint, {}, delay});
  shot.state.seed = static_cast<std::uint32_t>(derive_seed(waiting.state.seed, firing));
  if (!waiting.state.teleported) shot.state.pose = waiting.state.pose;
  return shot;
}

void ParticleSystem::follow_window(WorldEmitter& waiting, double dt) {
  WorldEmitter* running = first_of(waiting.mount.entity);
  while (running != nullptr && !running->mount.in_window) running = running->next;
  const auto close = [&](double delay) {
    if (running == nullptr) return;
    running->stop(delay);
    std::exchange(running, nullptr)->mount.in_window = false;
  };
  for (const OpenWindow& open : windows_.find(waiting.mount.entity, waiting.effect->during)) {
    const double begin = std::max(open.begin, -waiting.state.clock);
    const double end = std::min({open.end, waiting.state.stop_time - waiting.state.clock, dt});
    if (begin >= end) continue;
    if (begin > time_epsilon) close(0);
    if (running == nullptr) {
      running = &create_shot(waiting, waiting.state.firings++, begin);
      running->mount.in_window = true;
    }
    if (end >= dt - time_epsilon) return;
    close(end);
  }
  close(0);
}

// Each firing is a burst of its own, which makes the same motion as the emitter that waited. One
// that is over by the end of the update is only counted, so that a hitch takes no memory for it.
void ParticleSystem::fire_shots(WorldEmitter& waiting, double dt) {
  const Effect& effect = *waiting.effect;
  const double lasts =
      effect.desc().delay + effect.one_shot.end + effect.sub_effects.front().horizon;
  const std::span<const OpenWindow> windows = windows_.find(waiting.mount.entity, effect.during);
  std::optional<ParticleCounts> counts_of_each;
  events_.for_each(world_, waiting.mount.entity, [&](Name name, double age, float weight) {
    const double delay = std::clamp(dt - age, 0.0, dt);
    const double time = waiting.state.clock + delay;
    if (!contains(effect.events, name) || time < -time_epsilon || time > waiting.state.stop_time) {
      return;
    }
    const auto holds_it = [&](const OpenWindow& open) {
      return delay >= open.begin - time_epsilon && delay <= open.end + time_epsilon;
    };
    if (weight < effect.desc().min_weight ||
        (!effect.during.empty() && std::ranges::none_of(windows, holds_it)))
      return;
    const std::uint64_t firing = waiting.state.firings++;
    const bool over = dt - delay > lasts + 2 * time_epsilon;
    if (over && counts_of_each) return count_finished(waiting.mount, *counts_of_each);

    WorldEmitter& shot = create_shot(waiting, firing, delay);
    shot.state.mode = EmitterMode::one_shot;
    if (!over) return;
    shot.advance(dt, pose_of(shot), dt);
    counts_of_each = shot.counts();
    retire(emitters_.back());
    emitters_.pop_back();
  });
}

}  // namespace animkiln::detail
