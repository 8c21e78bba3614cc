#include "runtime/src/graph/nodes/blend_events.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/src/graph/blend_mix.h"

namespace animkiln::detail {
namespace {

// Events pair in the order of the cycle, unless pairing across the wrap is this many times closer.
constexpr double order_preference = 3;

struct Occurrence {
  double phase = 0;  ///< Of the blend.
  double ahead = 0;  ///< The cycles until the clip next reaches it: above 0, up to 1.
  std::uint32_t bit = 0;
};

/// A clip's events of one name, in the order of the blend's cycle.
struct Occurrences {
  std::array<Occurrence, max_paired_events> items;
  int count = 0;
};

std::span<const Marker> paired_events(const Leader& leader) {
  return leader.events.first(std::min(leader.events.size(), max_paired_events));
}

Occurrences occurrences_of(Name name, const Leader& leader, double direction) {
  Occurrences occurrences;
  std::uint32_t bit = 1;
  for (const Marker& event : paired_events(leader)) {
    if (event.name == name) {
      const double phase = event.time / leader.duration - leader.offset;
      const double since = direction * (leader.position - event.time) + time_epsilon;
      const Occurrence occurrence{phase < 0 ? phase + 1 : phase,
                                  1 - fraction(since / leader.duration), bit};
      int place = occurrences.count++;
      for (; place > 0 && occurrences.items[place - 1].phase > occurrence.phase; --place) {
        occurrences.items[place] = occurrences.items[place - 1];
      }
      occurrences.items[place] = occurrence;
    }
    bit <<= 1U;
  }
  return occurrences;
}

/// Occurrence `index`, counting on into the cycles before and after.
Occurrence occurrence_at(const Occurrences& occurrences, int index) {
  const int cycle = (index + occurrences.count) / occurrences.count - 1;
  Occurrence occurrence = occurrences.items[index - cycle * occurrences.count];
  occurrence.phase += cycle;
  return occurrence;
}

/// For equal counts: how many places the pairing is shifted.
int best_shift(const Occurrences& from, const Occurrences& to) {
  const auto distance = [&](int shift) {
    double sum = 0;
    for (int i = 0; i < from.count; ++i) {
      sum += std::abs(occurrence_at(to, i + shift).phase - from.items[i].phase);
    }
    return shift == 0 ? sum : sum * order_preference;
  };
  int best = 0;
  for (int shift = -to.count; shift <= to.count; ++shift) {
    if (distance(shift) < distance(best)) best = shift;
  }
  return best;
}

Occurrence nearest(const Occurrences& occurrences, double phase) {
  Occurrence best = occurrences.items[0];
  for (int i = -occurrences.count; i < 2 * occurrences.count; ++i) {
    const Occurrence occurrence = occurrence_at(occurrences, i);
    if (std::abs(occurrence.phase - phase) < std::abs(best.phase - phase)) best = occurrence;
  }
  return best;
}

/// Calls `visit(old, fresh)` for each pair. With unequal counts, those nearest each other pair.
template <class Visit>
void for_each_pair(const Occurrences& from, const Occurrences& to, Visit visit) {
  const int shift = from.count == to.count ? best_shift(from, to) : 0;
  for (int i = 0; i < from.count; ++i) {
    const Occurrence& old = from.items[i];
    if (from.count == to.count) {
      visit(old, occurrence_at(to, i + shift));
    } else if (const Occurrence fresh = nearest(to, old.phase);
               nearest(from, fraction(fresh.phase)).bit == old.bit) {
      visit(old, fresh);
    }
  }
}

}  // namespace

EventCorrection reconcile_events(const Leader& from, std::uint32_t skipped, const Leader& to,
                                 bool backwards) {
  const double direction = backwards ? -1 : 1;
  const std::span<const Marker> events = paired_events(to);
  EventCorrection result;
  for (auto event = events.begin(); event != events.end(); ++event) {
    const auto same_name = [&](const Marker& other) { return other.name == event->name; };
    if (std::any_of(events.begin(), event, same_name)) continue;
    for_each_pair(occurrences_of(event->name, from, direction),
                  occurrences_of(event->name, to, direction),
                  [&](const Occurrence& old, const Occurrence& fresh) {
                    // When the first occurrence that has not fired falls, in the new leader's
                    // timing.
                    const double due = old.ahead + ((skipped & old.bit) != 0 ? 1 : 0) +
                                       direction * (fresh.phase - old.phase);
                    if (due < fresh.ahead - 0.5) result.missed |= fresh.bit;
                    if (due > fresh.ahead + 0.5) result.skipped |= fresh.bit;
                  });
  }
  return result;
}

}  // namespace animkiln::detail
