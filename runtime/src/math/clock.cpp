#include "runtime/src/math/clock.h"

namespace animkiln::detail {

Clock Clock::starting(const Timeline& timeline, bool backwards) {
  // A loop has no end to start from: it wraps at once, and so reaches what is at time 0.
  return {.position = backwards && timeline.loop != LoopMode::loop ? timeline.duration : 0};
}

void Clock::seek(const Timeline& timeline, double time) {
  if (!std::isfinite(time)) return;
  const double period = timeline.period();
  position = timeline.repeats() ? time - std::floor(time / period) * period
                                : std::clamp(time, 0.0, timeline.duration);
  started = true;
  finished = false;
}

void Clock::reach_end(const Timeline& timeline, Sweep& sweep) {
  // A step that rounding has swallowed has no direction, and must not pass for one backwards.
  if (sweep.to == sweep.from) return;
  const bool forward = sweep.to > sweep.from;
  if (timeline.repeats()) {
    const double period = timeline.period();
    // Going forward a wrap shows the start, and going backward it shows the end.
    position = std::fmod(sweep.to, period);
    if (position < 0) position += period;
    if (forward && position >= period - time_epsilon) position -= period;
    if (!forward && position <= time_epsilon) position += period;
    return;
  }
  const bool ended =
      forward ? sweep.to >= timeline.duration - time_epsilon : sweep.to <= time_epsilon;
  if (ended) sweep.to = forward ? timeline.duration : 0;
  sweep.finished = ended && !finished && timeline.loop == LoopMode::once;
  finished = ended && timeline.loop == LoopMode::once;
  position = sweep.to;
}

}  // namespace animkiln::detail
