#pragma once

#include <span>
#include <vector>

#include "importers/compress/rig.h"
#include "importers/compress/spans.h"

namespace animkiln::importers {

/// The errors of a baked clip at some times.
struct Measurement {
  WorstError joint;
  WorstError morph;
  std::vector<double> joints;  ///< Each one's largest, in metres.

  void merge(const Measurement& other);
};

struct ClipMeasurement {
  Measurement on_grid;   ///< At frames and half frames; if exact, at any time.
  Measurement off_grid;  ///< At the source's own frames, where they lie between those.
  double any_time = 0;
  double mesh = 0;

  ClipErrors errors() const;
};

/// Plays a baked clip through the runtime's own decoder: four times in each segment of the spans,
/// at every key, and more closely round the worst of those. `off_grid` is for the field of that
/// name.
ClipMeasurement measure_clip(const Rig& rig, const CompressSettings& settings, EncodedAsset clip,
                             std::span<const Span> spans, std::span<const double> off_grid,
                             const ForEach& for_each);

}  // namespace animkiln::importers
