#pragma once

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model_request.h"

namespace animkiln::importers {

/// Applies the setting `springs` to a model that has its final joints and scale.
void add_springs(source::Model& model, const ModelRequest& request, Diagnostics& diagnostics);

}  // namespace animkiln::importers
