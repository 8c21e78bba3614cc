#pragma once

#include <cstdint>
#include <limits>

#include "runtime/src/particles/effect_settings.h"

// When an effect emits, in closed form, so that an update of any length costs the same. Times count
// from the end of the effect's delay.
namespace animkiln::detail {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// Counts stop here, far below overflow.
inline constexpr std::uint64_t most_births = std::uint64_t{1} << 60;

/// Rounds down; what is negative or NaN gives 0.
inline std::uint64_t to_count(double value) {
  if (!(value > 0)) return 0;
  return value < static_cast<double>(most_births) ? static_cast<std::uint64_t>(value) : most_births;
}

inline std::uint64_t product(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > most_births / b ? most_births : a * b;
}

/// One of an effect's bursts, with its repeats and loops.
struct BurstSeries {
  double time = 0;
  double interval = 0;
  double period = 0;         ///< Of the effect's loop; 0 without one.
  std::uint64_t cycles = 1;  ///< Firings in one loop.
  std::uint32_t count = 0;

  /// How many firings a clock at `time` has reached.
  std::uint64_t reached(double clock) const;
  double time_of(std::uint64_t firing) const;
};

struct Timetable {
  Vector<BurstSeries> bursts;
  double flow_end = never;  ///< Of the rates, which emit up to it but not at it.
  double end = never;       ///< Of all emission.
};

/// As an emitter runs the effect.
Timetable running_timetable(const EffectSettings& desc);
/// As a burst or an event fires it.
Timetable one_shot_timetable(const EffectSettings& desc);

}  // namespace animkiln::detail
