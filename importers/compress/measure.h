#pragma once

#include <span>
#include <vector>

#include "importers/compress/rig.h"
#include "importers/compress/spans.h"

namespace animkiln::importers {

/// The errors of a baked clip at some times.
struct Measurement {
  ClipErrors worst;
  std::vector<double> joints;  ///< Each one's largest, in metres.

  void merge(const Measurement& other);
};

struct ClipMeasurement {
  Measurement on_grid;
  Measurement off_grid;
};

/// Plays a baked clip through the runtime's own decoder: `per_segment` times in each segment of the
/// spans, and at the `off_grid` times.
ClipMeasurement measure_clip(const Rig& rig, EncodedAsset clip, std::span<const Span> spans,
                             std::size_t per_segment, std::span<const double> off_grid,
                             const ForEach& for_each);

}  // namespace animkiln::importers
