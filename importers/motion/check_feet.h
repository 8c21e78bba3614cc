#pragma once

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"

namespace animkiln::importers {

/// Warns of a humanoid's clips in which the feet that carry it slide, or sink into the floor. The
/// model has passed `check_model`.
void check_feet(const source::Model& model, Diagnostics& diagnostics);

}  // namespace animkiln::importers
