#include "runtime/src/graph/advance.h"

#include <cmath>
#include <limits>
#include <tuple>

#include "runtime/src/graph/windows.h"
#include "runtime/src/host/sort.h"

namespace animkiln::detail {
namespace {

/// Keeps absurd times from overflowing.
constexpr double max_dt = 1e12;

float weight_at(const Share* share, double update_time) {
  double weight = 1;
  for (; share != nullptr; share = share->outer) {
    weight *= std::clamp(share->start + share->slope * update_time, 0.0, 1.0);
  }
  return static_cast<float>(weight);
}

}  // namespace

void Advancer::fire_events(std::uint32_t clip, const Timeline& timeline, const Sweep& sweep,
                           double delta, const Interval& interval, std::uint32_t& skipped) {
  // A controller may sweep thousands of times in one update, each time up to the limit.
  if (scratch.events.size() >= max_swept_markers) return;
  if (interval.is(Interval::muted) && skipped == 0) return;
  const Vector<Marker>& events = library.clips[clip].events;
  for_each_marker(
      timeline, sweep, events.size(), [&](std::size_t index) { return events[index].time; },
      [&](std::size_t index, double position) {
        const std::uint32_t bit =
            index < std::numeric_limits<std::uint32_t>::digits ? 1U << index : 0;
        if ((skipped & bit) != 0) {
          skipped &= ~bit;
        } else if (!interval.is(Interval::muted)) {
          fire({FiredEvent::Kind::event, clip, static_cast<std::uint32_t>(index),
                events[index].time},
               delta != 0 ? (position - sweep.from) / delta : 0, interval);
        }
      });
}

void Advancer::fire(FiredEvent event, double part, const Interval& interval) {
  event.update_time = interval.begin + std::clamp(part, 0.0, 1.0) * interval.dt;
  event.weight = weight_at(interval.share, event.update_time);
  event.order = static_cast<std::uint32_t>(scratch.events.size());
  scratch.events.push_back(event);
}

void Advancer::report_windows(std::uint32_t clip, const Timeline& timeline, double position,
                              double delta, const Interval& interval) {
  // Of a hitch, only the last periods leave anything to see.
  constexpr int max_stretches = 256;
  if (!scratch.reports_windows || interval.dt <= 0 ||
      interval.is(Interval::muted | Interval::fading_out))
    return;
  const double rate = delta / interval.dt;
  const double periods = timeline.repeats() ? std::abs(delta) / timeline.period() : 0;
  const double skipped = 1 - (max_stretches / 2.0 - 1) / std::max(periods, max_stretches / 2.0 - 1);
  const Vector<Window>& windows = library.clips[clip].windows;
  for (std::uint32_t index = 0; index < windows.size(); ++index) {
    Stretch open{.end = skipped * interval.dt};
    for (int i = 0; i < max_stretches && open.end < interval.dt; ++i) {
      open = next_opening(windows[index], timeline, position, rate, open.end);
      if (open.begin >= interval.dt || scratch.events.size() >= max_swept_markers) break;
      fire(
          {FiredEvent::Kind::window, clip, index, interval.begin + std::min(open.end, interval.dt)},
          open.begin / interval.dt, interval);
    }
  }
}

Motion advance(const Playback& playback, double begin, double dt, AdvanceScratch& scratch,
               Interval::Traits traits) {
  if (playback.records.root == no_record) return {};
  const std::size_t earlier = scratch.events.size();
  const Interval whole{
      .begin = begin, .dt = std::min(dt, max_dt), .rate = playback.records.speed, .traits = traits};
  const Motion motion = Advancer(playback, scratch).advance(playback.records.root, whole).motion;
  if (const std::span added = std::span(scratch.events).subspan(earlier); added.size() > 1) {
    detail::sort(added, [](const FiredEvent& a, const FiredEvent& b) {
      return std::tie(a.update_time, a.order) < std::tie(b.update_time, b.order);
    });
  }
  return motion.is_finite() ? motion : Motion{};
}

bool has_root_motion(const NodeRecords& records, const Library& library) {
  return std::ranges::any_of(records.used(), [&](const NodeRecord& record) {
    return record.is_node() && library.has_root_motion({record.kind, record.asset});
  });
}

}  // namespace animkiln::detail
