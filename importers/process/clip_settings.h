#pragma once

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {

/// Applies the request's `clips` and `skip_clips`. A new clip follows the one it was made from.
void apply_clip_settings(source::Model& model, const ModelRequest& request,
                         Diagnostics& diagnostics);

}  // namespace animkiln::importers
