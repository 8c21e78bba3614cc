#pragma once

#include <cstddef>
#include <vector>

#include "importers/source/model.h"

namespace animkiln::importers {

/// A stretch of a clip without a jump, in even segments that are usually its frames.
struct Span {
  double start = 0;
  double end = 0;
  std::size_t segments = 1;
  bool ends_in_step = false;

  /// The moment that lies `index` of `count` even steps along.
  double time(std::size_t index, std::size_t count) const {
    return index == count
               ? end
               : start + (end - start) * static_cast<double>(index) / static_cast<double>(count);
  }
  /// Where to ask the source for that moment, so as to stay on this side of any jump.
  double source_time(std::size_t index, std::size_t count) const;
  /// `count` of its segments, from `first` on.
  Span part(std::size_t first, std::size_t count) const;
};

/// A clip too short to have two moments is a pose.
double playable_duration(const source::Clip& clip);

/// Whether it is unclear which moments the source calls frames: its keys follow a grid that misses
/// time 0, or are few and follow none that is usual.
bool frames_in_doubt(const source::Clip& clip);

/// Covers a clip with spans of `longest` segments at most, cut at every step. Their segments' ends
/// and middles include every frame and half frame; if `exact`, their ends include every key.
std::vector<Span> plan_spans(const source::Clip& clip, bool exact, std::size_t longest);

}  // namespace animkiln::importers
