#include "runtime/src/graph/sync_markers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/src/graph/clocks.h"
#include "runtime/src/graph/nodes/crossfade.h"
#include "runtime/src/graph/playing_clips.h"

namespace animkiln::detail {
namespace {

/// Keeps positions exact in a double. Past it, some clip skips a stride once in each period.
constexpr std::uint64_t longest_period = 1 << 24;

bool has_marker(const BoundClip& clip, Name name) {
  return std::ranges::find(clip.sync_markers, name, &Marker::name) != clip.sync_markers.end();
}

/// The shortest run of names that repeats to give them all.
Vector<Name> pattern_of(Vector<Name> names) {
  for (std::size_t size = 1; size < names.size(); ++size) {
    if (names.size() % size == 0 &&
        std::equal(names.begin() + static_cast<std::ptrdiff_t>(size), names.end(), names.begin()))
      names.resize(size);
  }
  return names;
}

/// Follows the pattern through the clip's loops, each time to the next marker of the name that is
/// due, until a round starts where an earlier one did.
Vector<double> follow(const BoundClip& clip, std::span<const Name> pattern) {
  const Vector<Marker>& markers = clip.sync_markers;
  Vector<std::size_t> round_from(markers.size(), SIZE_MAX);
  Vector<double> times;
  for (std::size_t passed = 0;; ++passed) {
    const std::size_t index = passed % markers.size();
    const std::size_t due = times.size() % pattern.size();
    if (markers[index].name != pattern[due]) continue;
    const std::size_t loops = passed / markers.size();
    times.push_back(markers[index].time + static_cast<double>(loops) * clip.timeline.duration);
    if (due != 0) continue;
    if (round_from[index] != SIZE_MAX) {
      times.erase(times.begin(), times.begin() + static_cast<std::ptrdiff_t>(round_from[index]));
      return times;
    }
    round_from[index] = times.size() - 1;
  }
}

/// An interval between two markers that another clip also has.
struct MarkedInterval {
  Name name;
  double start = 0;
  double end = 0;  ///< May lie in the next loop.
};

MarkedInterval interval_from(const BoundClip& clip, std::size_t marker, const BoundClip& other) {
  const Vector<Marker>& markers = clip.sync_markers;
  std::size_t next = marker + 1;
  while (!has_marker(other, markers[next % markers.size()].name)) ++next;
  return {
      markers[marker].name, markers[marker].time,
      markers[next % markers.size()].time + (next >= markers.size() ? clip.timeline.duration : 0)};
}

/// The time in `to` that matches one in `from`, if they have a name in common.
std::optional<double> matching_time(const BoundClip& from, double time, const BoundClip& to) {
  std::optional<std::size_t> last;
  std::optional<std::size_t> reached;
  for (std::size_t i = 0; i < from.sync_markers.size(); ++i) {
    if (!has_marker(to, from.sync_markers[i].name)) continue;
    last = i;
    if (from.sync_markers[i].time <= time + time_epsilon) reached = i;
  }
  if (!last) return std::nullopt;
  if (!reached) time += from.timeline.duration;
  const MarkedInterval source = interval_from(from, reached.value_or(*last), to);
  const auto twin = std::ranges::find(to.sync_markers, source.name, &Marker::name);
  const MarkedInterval target = interval_from(to, twin - to.sync_markers.begin(), from);
  const double part = (time - source.start) / std::max(source.end - source.start, time_epsilon);
  return std::fmod(std::lerp(target.start, target.end, std::clamp(part, 0.0, 1.0)),
                   to.timeline.duration);
}

}  // namespace

void MarkerSync::bind(std::span<const BoundClip* const> clips) {
  *this = {};
  const auto first = std::ranges::find_if(clips, [](auto* clip) { return clip != nullptr; });
  if (first == clips.end()) return;
  Vector<Name> names;
  for (const Marker& marker : (*first)->sync_markers) {
    const auto has_it = [&](auto* clip) {
      return clip == nullptr || has_marker(*clip, marker.name);
    };
    if (std::ranges::all_of(clips, has_it)) names.push_back(marker.name);
  }
  if (names.empty()) return;
  const Vector<Name> pattern = pattern_of(std::move(names));
  std::uint64_t period = pattern.size();
  for (const BoundClip* clip : clips) {
    tracks_.push_back(clip != nullptr ? follow(*clip, pattern) : Vector<double>());
    const std::uint64_t common = clip != nullptr ? std::lcm(period, tracks_.back().size() - 1) : 0;
    if (common != 0 && common <= longest_period) period = common;
  }
  stride_ = static_cast<double>(pattern.size());
  period_ = static_cast<double>(period);
}

double MarkerSync::wrapped(double position) const {
  const double within = position - std::floor(position / period_) * period_;
  return within >= 0 && within < period_ ? within : 0;
}

double MarkerSync::time_at(std::size_t track, double position) const {
  const Vector<double>& times = tracks_[track];
  const auto count = static_cast<double>(times.size() - 1);
  const double rounds = std::floor(position / count);
  const double within = std::clamp(position - rounds * count, 0.0, count);
  const std::size_t index = std::min(static_cast<std::size_t>(within), times.size() - 2);
  return rounds * (times.back() - times.front()) + times[index] +
         (within - static_cast<double>(index)) * (times[index + 1] - times[index]);
}

double MarkerSync::position_at(std::size_t track, double time) const {
  const Vector<double>& times = tracks_[track];
  const double rounds = std::floor((time - times.front()) / (times.back() - times.front()));
  time -= rounds * (times.back() - times.front());
  const auto end = std::upper_bound(times.begin() + 1, times.end() - 1, time);
  return rounds * static_cast<double>(times.size() - 1) +
         static_cast<double>(end - times.begin() - 1) +
         (time - end[-1]) / std::max(*end - end[-1], time_epsilon);
}

void synchronise(const Playback& playback, RecordId from, RecordId to) {
  from = faded_in(playback.records, from);
  if (playback.records[from].kind == RecordKind::empty) return;
  const BoundClip* source = nullptr;
  double time = 0;
  float most = 0;
  for_each_clip(playback, from, {}, [&](const PlayingClip& playing, const Inherited& inherited) {
    if (playing.clip.sync_markers.empty() || inherited.fading_out ||
        (source != nullptr && playing.weight <= most))
      return;
    source = &playing.clip;
    time = Clock{playing.position}.time(playing.timeline);
    most = playing.weight;
  });
  const BoundClip* target = nullptr;
  for_each_clip(playback, to, {}, [&](const PlayingClip& playing, const Inherited& /*from*/) {
    if (target == nullptr && !playing.clip.sync_markers.empty()) target = &playing.clip;
  });
  const std::optional<double> matched =
      source != nullptr && target != nullptr ? matching_time(*source, time, *target) : std::nullopt;
  matched ? set_clock(playback, to, *matched, ClockUnit::marked_seconds)
          : set_clock(playback, to, read_clock(playback, from).phase, ClockUnit::cycles);
}

}  // namespace animkiln::detail
