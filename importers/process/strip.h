#pragma once

#include <string>
#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {

/// Removes the joints that the patterns match and all below them, with their meshes and morph
/// weights. Vertices that a removed joint moved follow its nearest ancestor that stays.
void strip_joints(source::Model& model, const std::vector<Placed<std::string>>& patterns,
                  Diagnostics& diagnostics);

}  // namespace animkiln::importers
