#pragma once

#include "importers/source/model.h"

namespace animkiln::importers {

/// Multiplies every length in the model, and leaves the joints' own scales as they are.
void scale_model(source::Model& model, double factor);

}  // namespace animkiln::importers
