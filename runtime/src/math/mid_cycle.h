#pragma once

#include <algorithm>

#include "runtime/src/math/clock.h"

// What a `Clock` does in the updates that reach no end and no wrap, for loops over very many.
namespace animkiln::detail {

/// Whether a clock that advances to `position` would simply take it.
inline bool is_mid_cycle(const Timeline& timeline, double position) {
  return position > time_epsilon && position < timeline.period() - time_epsilon;
}

/// `Clock::time` at such a position, on either leg of a ping-pong.
inline double mid_cycle_time(double duration, double position) {
  return std::min(position, 2 * duration - position);
}

}  // namespace animkiln::detail
