#pragma once

#include "importers/compress/compress.h"
#include "importers/diagnostics/diagnostics.h"

namespace animkiln::importers {

/// Warns if a compressed clip's joints, or its morph weights, are past their tolerance.
void check_tolerance(const source::Model& model, const source::Clip& clip,
                     const CompressSettings& settings, const ClipErrors& errors,
                     Diagnostics& diagnostics);

}  // namespace animkiln::importers
