#include "importers/check/first_key.h"

#include <fmt/core.h>

#include <algorithm>

namespace animkiln::importers {

void warn_of_first_key(std::span<const source::Channel> channels, const Place& clip,
                       Diagnostics& diagnostics) {
  if (channels.empty()) return;
  double first = channels.front().times->front();
  for (const source::Channel& channel : channels) first = std::min(first, channel.times->front());
  warn_of_first_key(first, clip, diagnostics);
}

void warn_of_first_key(double first, const Place& clip, Diagnostics& diagnostics) {
  constexpr double slack = 0.05;  // Blender's first frame is at 1/24 s, and that is ordinary
  if (first > slack) {
    diagnostics.warning(
        "late-first-key", clip,
        fmt::format("the first key is at {:.4g} s, and the clip stands still until then", first),
        "Slide the keys to time 0 when exporting, or give the clip a `range`.");
  } else if (first < -slack) {
    diagnostics.warning(
        "early-first-key", clip,
        fmt::format("the first key is at {:.4g} s, and motion before 0 is left out", first),
        "Slide the keys to time 0 when exporting.");
  }
}

}  // namespace animkiln::importers
