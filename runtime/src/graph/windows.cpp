#include "runtime/src/graph/windows.h"

#include <cmath>

namespace animkiln::detail {

Stretch next_opening(const Window& window, const Timeline& timeline, double position, double rate,
                     double after) {
  if (rate == 0)
    return is_open(window, Clock{position}.time(timeline)) ? Stretch{after} : Stretch{};
  if (window.end - window.start <= time_epsilon) return {};
  const double period = timeline.period();
  const double speed = std::abs(rate);
  // Going backwards is going forwards through the mirror image.
  const double now = rate > 0 ? position : period - position;
  const double from = now + after * speed;
  Stretch first;
  for (const bool mirrored : {false, true}) {
    if (timeline.loop != LoopMode::ping_pong && mirrored != (rate < 0)) continue;
    const double start = mirrored ? period - window.end : window.start;
    const double end = mirrored ? period - window.start : window.end;
    const double laps = std::floor((from + time_epsilon - end) / period) + 1;
    if (laps > 0 && !timeline.repeats()) continue;
    const double shift = (timeline.repeats() ? laps * period : 0) - now;
    const double begin =
        start + shift <= after * speed + time_epsilon ? after : (start + shift) / speed;
    if (begin < first.begin) first = {begin, (end + shift) / speed};
  }
  return first;
}

}  // namespace animkiln::detail
