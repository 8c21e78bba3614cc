#pragma once

#include <animkiln/playback.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

// The one implementation of time passing in a clip, for every kind of player.
namespace animkiln::detail {

/// A clip's length and what happens at its end.
struct Timeline {
  double duration = 0;
  LoopMode loop = LoopMode::once;

  bool repeats() const { return loop != LoopMode::once && duration > 0; }
  /// After this long it is as it began. A ping-pong counts there and back.
  double period() const { return loop == LoopMode::ping_pong ? 2 * duration : duration; }
};

/// The interval that a clock covered in one update. `from` lies in the first period, and `to`
/// counts on from it through any number of periods, in either direction.
struct Sweep {
  double from = 0;
  double to = 0;
  bool first = false;     ///< The clock had not moved before, so a marker at `from` is reached.
  bool finished = false;  ///< It reached the end of a clip that does not repeat, just now.
};

struct Clock {
  /// Within a period, to `time_epsilon`. It is never snapped to a wrap, so it does not drift.
  double position = 0;
  bool started = false;
  bool finished = false;

  /// Ready to play from the start, or from the end when `backwards`.
  static Clock starting(const Timeline& timeline, bool backwards);

  /// Jumps without reaching any marker, not even one at `time`.
  void seek(const Timeline& timeline, double time);

  /// Moves by `delta` seconds of the clip's own time, which may be negative.
  Sweep advance(const Timeline& timeline, double delta) {
    Sweep sweep{position, position + delta, !started};
    if (delta == 0) return {position, position};
    if (sweep.to > time_epsilon && sweep.to < timeline.period() - time_epsilon) {
      position = sweep.to;
      finished = false;
    } else {
      reach_end(timeline, sweep);
    }
    started = true;
    return sweep;
  }

  /// The time of the clip to show.
  double time(const Timeline& timeline) const {
    const bool returning = timeline.loop == LoopMode::ping_pong && position > timeline.duration;
    const double folded = returning ? timeline.period() - position : position;
    return std::min(std::max(folded, 0.0), timeline.duration);
  }

 private:
  void reach_end(const Timeline& timeline, Sweep& sweep);
};

/// A sweep reports only its last periods, those that hold about this many markers, so that an
/// absurd `dt` or speed cannot hang an update or fill memory with events.
inline constexpr std::size_t max_swept_markers = 1 << 18;

/// Calls `visit(index, position)` each time that a sweep reaches a marker, in the order reached.
/// `time_of(index)` gives the markers' times, sorted. `position` is on the sweep's own scale.
template <class TimeOf, class Visit>
void for_each_marker(const Timeline& timeline, const Sweep& sweep, std::size_t count,
                     TimeOf time_of, Visit visit) {
  if (count == 0 || (sweep.to == sweep.from && !sweep.first)) return;
  const bool forward = sweep.to >= sweep.from;
  const double sign = forward ? 1 : -1;
  const double begin = sign * sweep.from + (sweep.first ? -time_epsilon : time_epsilon);
  const double end = sign * sweep.to + time_epsilon;
  const bool mirrored = timeline.repeats() && timeline.loop == LoopMode::ping_pong;
  const std::size_t slots = mirrored ? 2 * count : count;

  // A period holds each marker once, and a ping-pong's way back holds those between the turns
  // again.
  const auto visit_period = [&](double start) {
    for (std::size_t step = 0; step < slots; ++step) {
      const std::size_t slot = forward ? step : slots - 1 - step;
      const std::size_t index = slot < count ? slot : 2 * count - 1 - slot;
      double time = time_of(index);
      if (slot >= count) {
        if (time <= time_epsilon || time >= timeline.duration - time_epsilon) continue;
        time = timeline.period() - time;
      }
      const double position = start + time;
      if (sign * position > begin && sign * position <= end) visit(index, position);
    }
  };
  if (!timeline.repeats()) return visit_period(0);

  const double period = timeline.period();
  const double last = forward ? std::floor((sweep.to + time_epsilon) / period)
                              : std::ceil((sweep.to - time_epsilon) / period) - 1;
  const std::size_t most = max_swept_markers / slots + 1;
  const double periods = std::min(std::max(sign * last, 0.0), static_cast<double>(most));
  for (auto back = static_cast<std::int64_t>(periods); back >= 0; --back) {
    visit_period((std::max(sign * last, 0.0) - static_cast<double>(back)) * sign * period);
  }
}

}  // namespace animkiln::detail
