#pragma once

#include "runtime/src/graph/blend_mix.h"
#include "runtime/src/graph/nodes/blend_events.h"

// The clock of a blend whose clips have sync markers. Its record's `time` is a `MarkerSync`
// position.
namespace animkiln::detail {

/// The interval that a position is in.
struct MarkerInterval {
  double start = 0;  ///< A whole position.
  double length =
      0;            ///< In seconds, the weighted mean of the clips'; 0 if none of them has weight.
  double left = 0;  ///< The part of it that lies ahead.
};

MarkerInterval current_interval(const MarkerSync& markers, const BlendMix& mix, double position,
                                bool backwards);

/// The mean seconds of a stride, which is the blend's cycle.
double stride_seconds(const MarkerSync& markers, const BlendMix& mix);

/// As `reconcile_events`, with events paired by where they fall among the markers.
EventCorrection reconcile_by_markers(const Library& library, const BoundBlend& blend,
                                     double position, std::size_t from, std::uint32_t skipped,
                                     std::size_t to, bool backwards);

}  // namespace animkiln::detail
