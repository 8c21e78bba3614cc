#include "runtime/src/graph/nodes/blend_markers.h"

#include <algorithm>

namespace animkiln::detail {
namespace {

template <class Length>
double weighted_mean(const MarkerSync& markers, const BlendMix& mix, Length length_of) {
  double sum = 0;
  double weight = 0;
  for (const std::size_t input : mix.active) {
    if (!markers.has_track(input)) continue;
    sum += mix.weights[input] * length_of(input);
    weight += mix.weights[input];
  }
  return weight > 0 ? sum / weight : 0;
}

/// The nearest time that a clip passes an event.
struct Passing {
  double position = 0;
  bool is_behind = false;
};

Passing nearest_passing(const MarkerSync& markers, std::size_t track, const BoundClip& clip,
                        const Marker& event, double position, bool backwards) {
  const double now = markers.time_at(track, position);
  const double ahead = std::remainder(event.time - now, clip.timeline.duration);
  return {markers.position_at(track, now + ahead), (backwards ? -ahead : ahead) <= time_epsilon};
}

}  // namespace

MarkerInterval current_interval(const MarkerSync& markers, const BlendMix& mix, double position,
                                bool backwards) {
  // A position this near to a marker has passed it.
  constexpr double slack = 1e-8;
  const double start = std::floor(backwards ? position - slack : position + slack);
  const double length = weighted_mean(markers, mix, [&](std::size_t track) {
    return std::max(markers.length(track, start), time_epsilon);
  });
  return {start, length, backwards ? position - start : start + 1 - position};
}

double stride_seconds(const MarkerSync& markers, const BlendMix& mix) {
  return markers.stride() *
         weighted_mean(markers, mix, [&](std::size_t track) { return markers.mean_length(track); });
}

EventCorrection reconcile_by_markers(const Library& library, const BoundBlend& blend,
                                     double position, std::size_t from, std::uint32_t skipped,
                                     std::size_t to, bool backwards) {
  const BoundClip& old = library.clips[blend.inputs[from].clip];
  const BoundClip& fresh = library.clips[blend.inputs[to].clip];
  EventCorrection owed;
  for (std::size_t i = 0; i < std::min(fresh.events.size(), max_paired_events); ++i) {
    const Passing own =
        nearest_passing(blend.markers, to, fresh, fresh.events[i], position, backwards);
    double nearest = blend.markers.stride() / 2;
    bool has_fired = own.is_behind;
    for (std::size_t k = 0; k < std::min(old.events.size(), max_paired_events); ++k) {
      if (old.events[k].name != fresh.events[i].name) continue;
      const Passing twin =
          nearest_passing(blend.markers, from, old, old.events[k], position, backwards);
      if (std::abs(twin.position - own.position) >= nearest) continue;
      nearest = std::abs(twin.position - own.position);
      has_fired = twin.is_behind || (skipped >> k & 1U) != 0;
    }
    if (has_fired != own.is_behind) (has_fired ? owed.skipped : owed.missed) |= 1U << i;
  }
  return owed;
}

}  // namespace animkiln::detail
