#pragma once

#include <span>
#include <vector>

#include "importers/compress/rig.h"
#include "importers/compress/spans.h"

namespace animkiln::importers {

/// A span, and how many lines between rows it takes.
struct RowSpan {
  Span span;
  std::size_t lines = 1;

  double source_time(std::size_t row) const { return span.source_time(row, lines); }
};

/// Gives each span a row a segment, or as many more as keep the lines between rows within
/// `tolerance` metres: at half frames and the `off_grid` times, or if `exact` at all times.
std::vector<RowSpan> plan_rows(const Rig& rig, std::span<const Span> spans,
                               std::span<const double> off_grid, bool exact, double tolerance,
                               const ForEach& for_each);

}  // namespace animkiln::importers
