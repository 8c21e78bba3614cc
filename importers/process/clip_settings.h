#pragma once

#include <span>
#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/process/animations.h"

namespace animkiln::importers {

/// Applies the request's `clips` and `skip_clips`, and each entry's `each`. A new clip follows the
/// one it was made from. `takes` has one item for each of the model's clips. Gives the settings
/// that hold for each clip that the model has afterwards.
std::vector<ClipRequest> apply_clip_settings(source::Model& model, const ModelRequest& request,
                                             std::span<const Take> takes, Diagnostics& diagnostics);

}  // namespace animkiln::importers
