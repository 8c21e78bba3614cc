#pragma once

#include <animkiln/name.h>
#include <animkiln/particle_effect.h>

#include <cstdint>

#include "runtime/src/particles/life_table.h"
#include "runtime/src/particles/random.h"
#include "runtime/src/particles/timetable.h"

namespace animkiln::detail {

/// One kind of particle: an effect's own, or those of a sub-emitter below it.
struct SubEffect {
  EffectSettings desc;
  Vector<LookRow> look;
  Vector<DriftRow> drift;
  float cone_cosine = 1;
  std::uint32_t offspring = 0;  ///< Particles of the next sub-effect that each death makes.
  std::uint32_t expected = 0;   ///< The most that an emitter has alive, if nobody meddles.
  double horizon = 0;       ///< This long after a birth, nothing is left of it or its offspring.
  std::uint32_t batch = 0;  ///< For whoever groups sub-effects to draw them.

  double lifetime(std::uint32_t key) const {
    const auto [min, max] = desc.lifetime;
    return min + (max - min) * (static_cast<double>(key >> 16) * half_word_scale);
  }
};

/// A particle effect and its chain of sub-emitters, made ready to run.  Keep its bundle alive.
struct Effect {
  Vector<SubEffect> sub_effects;
  Timetable running;
  Timetable one_shot;
  Vector<Name> events;
  Name during;
  /// More births than this, within the horizon, cannot fit the pools. It bounds an update's work.
  std::uint64_t birth_limit = 0;

  /// Whether its emitter waits for events or a window.
  bool waits() const { return !events.empty() || !during.empty(); }
  const EffectSettings& desc() const { return sub_effects.front().desc; }
};

/// Fails if a sub-emitter is missing from the effect's bundle, or the chain cycles or is too long.
Result<Effect> prepare_effect(const ParticleEffect& asset);

LifeCurves life_curves(const ParticleEffect& effect);

struct Launch {
  Vec3 offset;
  Vec3 direction{0, 0, 1};
};

/// Where in its shape a particle starts, and which way it leaves.
Launch sample_shape(const SubEffect& sub_effect, std::uint32_t key);

}  // namespace animkiln::detail
