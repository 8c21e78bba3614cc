#pragma once

#include <span>

#include "importers/compress/rig.h"
#include "importers/compress/spans.h"

namespace animkiln::importers {

/// Plays a baked clip through the runtime's own decoder, `per_segment` times in each segment of the
/// spans, and returns its largest error in metres.
double measure_error(const Rig& rig, EncodedAsset clip, std::span<const Span> spans,
                     std::size_t per_segment, const ForEach& for_each);

}  // namespace animkiln::importers
