#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "importers/source/model.h"

namespace animkiln::importers {

/// An interval of a clip without a jump, in even segments that are usually its frames.
struct Span {
  double start = 0;
  double end = 0;
  std::size_t segments = 1;
  bool ends_in_step = false;

  /// The time that lies `index` of `count` even steps along.
  double time(std::size_t index, std::size_t count) const {
    return index == count
               ? end
               : start + (end - start) * static_cast<double>(index) / static_cast<double>(count);
  }
  /// Where to ask the source for that time, so as to stay on this side of any jump.
  double source_time(std::size_t index, std::size_t count) const;
  /// `count` of its segments, from `first` on.
  Span part(std::size_t first, std::size_t count) const;
};

/// A clip too short to have two distinct times is a pose.
double playable_duration(const source::Clip& clip);

/// Half frames; or quarters, where the error between a parabola's three points peaks.
constexpr std::size_t samples_per_segment(bool exact) { return exact ? 4 : 2; }

/// Covers a clip with spans of `longest` segments at most, cut at every step. Their segments' ends
/// and middles include every frame and half frame; if `exact`, their ends include every key.
std::vector<Span> plan_spans(const source::Clip& clip, bool exact, std::size_t longest);

/// The keyed frames that the spans' samples pass over, as when the keys follow no grid.
std::vector<double> keys_between_samples(const source::Clip& clip, std::span<const Span> spans,
                                         bool exact);

}  // namespace animkiln::importers
