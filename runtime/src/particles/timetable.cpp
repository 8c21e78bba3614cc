#include "runtime/src/particles/timetable.h"

#include <algorithm>

namespace animkiln::detail {
namespace {

constexpr double one_shot_limit = 1;

// `limit` is where emission that has no end of its own stops.
Timetable plan(const EffectSettings& desc, double period, double limit) {
  const bool timed = desc.duration > 0;
  const double window = timed ? desc.duration : limit;
  const bool only_bursts = desc.rate == 0 && desc.rate_over_distance == 0 && !desc.bursts.empty();
  Timetable timetable{{}, window, only_bursts && !timed ? 0 : window};
  for (const ParticleBurst& burst : desc.bursts) {
    BurstSeries series{burst.time, burst.interval, period, 1, burst.count};
    if (burst.interval > 0) {
      const std::uint64_t fit = to_count((window - time_epsilon - burst.time) / burst.interval) + 1;
      series.cycles = burst.cycles == 0 || (timed && fit < burst.cycles) ? fit : burst.cycles;
    }
    const double last = series.cycles > most_births ? never : series.time_of(series.cycles - 1);
    timetable.end = std::max(timetable.end, last);
    timetable.bursts.push_back(series);
  }
  if (period > 0) timetable.flow_end = timetable.end = never;
  return timetable;
}

}  // namespace

std::uint64_t BurstSeries::reached(double clock) const {
  double since = clock + time_epsilon - time;
  if (!(since >= 0)) return 0;
  const std::uint64_t loops = period > 0 ? to_count(since / period) : 0;
  since -= static_cast<double>(loops) * period;
  return product(loops, cycles) +
         (interval > 0 ? std::min(to_count(since / interval) + 1, cycles) : 1);
}

double BurstSeries::time_of(std::uint64_t firing) const {
  const std::uint64_t loops = firing / cycles;
  return static_cast<double>(loops) * period + time +
         static_cast<double>(firing % cycles) * interval;
}

Timetable running_timetable(const EffectSettings& desc) {
  return plan(desc, desc.loop ? desc.duration : 0, never);
}

Timetable one_shot_timetable(const EffectSettings& desc) { return plan(desc, 0, one_shot_limit); }

}  // namespace animkiln::detail
