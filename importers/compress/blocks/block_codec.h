#pragma once

#include <vector>

#include "importers/compress/rig.h"
#include "importers/compress/spans.h"
#include "importers/write/clip_writer.h"

// The encoder of the `blocks` codec, whose format is in the runtime's block_format.h.
namespace animkiln::importers {

/// The spans that it starts from.
std::vector<Span> plan_block_spans(const source::Model& model, const source::Clip& clip,
                                   bool exact);

/// Fills in the codec's fields of `motion`, and returns the errors that the runtime will show.
ClipErrors encode_blocks(const Rig& rig, const CompressSettings& settings, const ForEach& for_each,
                         EncodedMotion& motion);

}  // namespace animkiln::importers
