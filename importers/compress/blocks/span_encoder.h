#pragma once

#include <vector>

#include "importers/compress/blocks/block_source.h"
#include "importers/compress/for_each.h"
#include "importers/compress/rig.h"
#include "importers/compress/spans.h"

namespace animkiln::importers {

/// In metres.
struct Tolerance {
  float target;   ///< What the search aims at, which leaves a margin.
  float ceiling;  ///< What was asked for.
};

struct EncodedBlock {
  Span span;
  BlockContent content;
  TrackErrors least;  ///< What its segments allow, by the search's own arithmetic.
};

/// Cuts a span into blocks that hold the tolerance at the ends and the middles of its
/// segments. Keys on those middles are a capture's own frames, too noisy for arches, so each then
/// ends a segment.
std::vector<EncodedBlock> encode_span(const Rig& rig, Span span, bool keyed_half_frames,
                                      Tolerance tolerance, const ForEach& for_each);

/// Adds segments until arches can follow the motion all the way through them, or until only
/// rounding is left.
std::vector<EncodedBlock> encode_span_exactly(const Rig& rig, const Span& span, Tolerance tolerance,
                                              int most_doublings);

}  // namespace animkiln::importers
