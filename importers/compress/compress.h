#pragma once

#include <animkiln/bundle_builder.h>

#include <cstdint>
#include <vector>

#include "importers/source/model.h"

namespace animkiln::importers {

struct CompressSettings {
  double tolerance_mm = 0.1;
  bool exact = false;  ///< Holds the tolerance at every moment, not only at frames and half frames.
  /// How far from each joint the error is measured. Empty means 3 cm for all.
  std::vector<double> shell_mm;
};

/// The frames a second of a clip: those that it states, the grid that its keys follow, or 30.
double frame_rate(const source::Clip& clip);

/// Compresses a clip of `model` that has passed the checks. The result depends on nothing but the
/// arguments, and several threads may call it at once. `Clip::max_error_mm` has the error reached.
EncodedAsset compress_clip(const source::Model& model, const source::Clip& clip,
                           const CompressSettings& settings);

/// A hash of all that `compress_clip` depends on, the codec's version included, for far less work.
struct ClipKey {
  std::uint64_t low = 0, high = 0;
};
ClipKey clip_key(const source::Model& model, const source::Clip& clip,
                 const CompressSettings& settings);

}  // namespace animkiln::importers
