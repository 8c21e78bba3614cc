#include "runtime/src/graph/hand_over.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/src/graph/blend_mix.h"

namespace animkiln::detail {
namespace {

// Events pair in the order of the cycle, unless pairing across the wrap is this many times closer.
constexpr double order_preference = 3;

struct Beat {
  double phase = 0;  ///< Of the blend.
  double ahead = 0;  ///< The cycles until the clip next reaches it: above 0, up to 1.
  std::uint32_t bit = 0;
};

/// A clip's events of one name, in the order of the blend's cycle.
struct Beats {
  std::array<Beat, max_paired_events> items;
  int count = 0;
};

std::span<const Marker> paired_events(const Leader& leader) {
  return leader.events.first(std::min(leader.events.size(), max_paired_events));
}

Beats beats_named(Name name, const Leader& leader, double direction) {
  Beats beats;
  std::uint32_t bit = 1;
  for (const Marker& event : paired_events(leader)) {
    if (event.name == name) {
      const double phase = event.time / leader.duration - leader.offset;
      const double since = direction * (leader.position - event.time) + time_epsilon;
      const Beat beat{phase < 0 ? phase + 1 : phase, 1 - fraction(since / leader.duration), bit};
      int place = beats.count++;
      for (; place > 0 && beats.items[place - 1].phase > beat.phase; --place) {
        beats.items[place] = beats.items[place - 1];
      }
      beats.items[place] = beat;
    }
    bit <<= 1U;
  }
  return beats;
}

/// Beat `index`, counting on into the cycles before and after.
Beat beat_at(const Beats& beats, int index) {
  const int cycle = (index + beats.count) / beats.count - 1;
  Beat beat = beats.items[index - cycle * beats.count];
  beat.phase += cycle;
  return beat;
}

/// For equal counts: how many places the pairing is shifted.
int best_shift(const Beats& from, const Beats& to) {
  const auto distance = [&](int shift) {
    double sum = 0;
    for (int i = 0; i < from.count; ++i) {
      sum += std::abs(beat_at(to, i + shift).phase - from.items[i].phase);
    }
    return shift == 0 ? sum : sum * order_preference;
  };
  int best = 0;
  for (int shift = -to.count; shift <= to.count; ++shift) {
    if (distance(shift) < distance(best)) best = shift;
  }
  return best;
}

Beat nearest(const Beats& beats, double phase) {
  Beat best = beats.items[0];
  for (int i = -beats.count; i < 2 * beats.count; ++i) {
    const Beat beat = beat_at(beats, i);
    if (std::abs(beat.phase - phase) < std::abs(best.phase - phase)) best = beat;
  }
  return best;
}

/// Calls `visit(old, fresh)` for each pair. With unequal counts, those nearest each other pair.
template <class Visit>
void for_each_pair(const Beats& from, const Beats& to, Visit visit) {
  const int shift = from.count == to.count ? best_shift(from, to) : 0;
  for (int i = 0; i < from.count; ++i) {
    const Beat& old = from.items[i];
    if (from.count == to.count) {
      visit(old, beat_at(to, i + shift));
    } else if (const Beat fresh = nearest(to, old.phase);
               nearest(from, fraction(fresh.phase)).bit == old.bit) {
      visit(old, fresh);
    }
  }
}

}  // namespace

HandOver hand_over(const Leader& from, std::uint32_t skipped, const Leader& to, bool backwards) {
  const double direction = backwards ? -1 : 1;
  const std::span<const Marker> events = paired_events(to);
  HandOver result;
  for (auto event = events.begin(); event != events.end(); ++event) {
    const auto same_name = [&](const Marker& other) { return other.name == event->name; };
    if (std::any_of(events.begin(), event, same_name)) continue;
    for_each_pair(beats_named(event->name, from, direction),
                  beats_named(event->name, to, direction), [&](const Beat& old, const Beat& fresh) {
                    // When the first beat that has not fired falls, in the new leader's timing.
                    const double due = old.ahead + ((skipped & old.bit) != 0 ? 1 : 0) +
                                       direction * (fresh.phase - old.phase);
                    if (due < fresh.ahead - 0.5) result.missed |= fresh.bit;
                    if (due > fresh.ahead + 0.5) result.skipped |= fresh.bit;
                  });
  }
  return result;
}

}  // namespace animkiln::detail
