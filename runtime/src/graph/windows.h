#pragma once

#include <limits>

#include "runtime/src/graph/library.h"

namespace animkiln::detail {

/// In seconds from now. The default one never comes.
struct Stretch {
  double begin = std::numeric_limits<double>::infinity();
  double end = std::numeric_limits<double>::infinity();
};

/// `time` is in the clip.
inline bool is_open(const Window& window, double time) {
  return time >= window.start - time_epsilon && time < window.end - time_epsilon;
}

/// The first stretch, from `after` seconds on, for which a window is open, if its clip's clock is
/// at `position` now and keeps its `rate`.
Stretch next_opening(const Window& window, const Timeline& timeline, double position, double rate,
                     double after);

}  // namespace animkiln::detail
