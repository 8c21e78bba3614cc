#pragma once

#include "importers/compress/blocks/block_source.h"

namespace animkiln::importers {

/// The errors that float arithmetic alone leaves in a block, were its channels stored without loss.
/// No number of segments or bits does much better.
TrackErrors rounding_errors(const BlockSource& source);

}  // namespace animkiln::importers
