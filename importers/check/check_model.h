#pragma once

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"

namespace animkiln::importers {

/// The checks that `bake` and `validate` share, for a model with its settings applied (scale,
/// ranges and loop modes). It reports every problem. A model that adds no error can be baked.
void check_model(const source::Model& model, Diagnostics& diagnostics);

}  // namespace animkiln::importers
