#pragma once

#include <animkiln/detail/memory.h>
#include <animkiln/math.h>

#include <cstdint>

#include "runtime/src/particles/effect.h"
#include "runtime/src/particles/particle_pool.h"

namespace animkiln::detail {

/// An emitter's or a trail's clock still tells microseconds apart after an update this long.
inline constexpr double longest_update = 1e8;

enum class EmitterMode : std::uint8_t {
  running,   ///< The effect's own timetable.
  one_shot,  ///< The same, once.
  waiting,   ///< Only what `pending` asks for, until stopped.
  spent,     ///< Only what `pending` asks for, and then it is over.
};

/// Plain data, for snapshots.
struct EmitterState {
  Transform pose;  ///< In the world, at the end of the last update.
  std::uint32_t seed = 0;
  std::uint32_t pending = 0;  ///< Particles asked for since then.

  double clock = 0;  ///< Below 0 until it starts.
  double stop_time = never;
  double pose_age = never;  ///< Set if `pose` is from inside this update: how long before its end.

  // Particle n of the rate is born at `rate_time + (n - rate_count) / rate` after the delay.
  double rate = 0;
  double rate_time = 0;
  double rate_count = 0;
  double distance_count = 0;  ///< The part of a particle that the way since the last has earned.
  std::uint64_t rate_births = 0;
  std::uint64_t distance_births = 0;
  std::uint64_t firings = 0;  ///< Of an emitter that waits for events.
  std::uint32_t asked_births = 0;

  EmitterMode mode = EmitterMode::running;
  bool started = false;
  bool teleported = false;
  bool rate_changed = false;  ///< By the game, so the effect's own rate no longer counts.
};

/// A source of particles and all that it has made, apart from any world.
struct Emitter {
  const Effect* effect = nullptr;
  EmitterState state;
  ParticlePool own;
  Vector<ParticlePool> offspring;  ///< One for each further sub-effect.

  std::size_t pool_count() const { return 1 + offspring.size(); }
  ParticlePool& pool(std::size_t sub_effect) {
    return sub_effect == 0 ? own : offspring[sub_effect - 1];
  }
  const ParticlePool& pool(std::size_t sub_effect) const {
    return sub_effect == 0 ? own : offspring[sub_effect - 1];
  }

  /// Runs an update in which it moves evenly to `pose`, and gets there after `travel_time`.
  void advance(double dt, const Transform& pose, double travel_time);
  void set_rate(double rate);
  void stop(double delay);
  /// Whether its emission has yet to end.
  bool emitting() const;
  bool finished() const;

  /// Goes on under another effect. Particles keep their place and speed if `old` is still valid.
  void rebind(const Effect& fresh, const Effect* old);

  /// Null if it follows none.
  const Timetable* timetable() const {
    if (state.mode == EmitterMode::running) return &effect->running;
    return state.mode == EmitterMode::one_shot ? &effect->one_shot : nullptr;
  }
};

}  // namespace animkiln::detail
