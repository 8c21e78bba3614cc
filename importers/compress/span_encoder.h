#pragma once

#include <vector>

#include "importers/compress/channel_coder.h"
#include "importers/compress/for_each.h"
#include "importers/compress/rig.h"
#include "importers/compress/spans.h"

namespace animkiln::importers {

struct EncodedBlock {
  Span span;
  BlockContent content;
  bool reached = true;  ///< Whether it could reach the tolerance, by the search's own arithmetic.
};

/// Half frames; or quarters, where the error between an arch's three points peaks.
constexpr std::size_t checks_per_segment(bool exact) { return exact ? 4 : 2; }

/// Cuts a span into blocks that hold `tolerance`, in metres, at the ends and the middles of its
/// segments.
std::vector<EncodedBlock> encode_span(const Rig& rig, const Span& span, float tolerance,
                                      const ForEach& for_each);

/// Adds segments until arches can follow the motion all the way through them.
std::vector<EncodedBlock> encode_span_exactly(const Rig& rig, const Span& span, float tolerance);

}  // namespace animkiln::importers
