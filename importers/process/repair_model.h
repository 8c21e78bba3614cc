#pragma once

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"

namespace animkiln::importers {

/// Replaces, with a warning, the bad numbers that cannot move a vertex: texture coordinates, morph
/// targets' normals, colours, and bind matrices that no vertex follows. `check_model` reports the
/// rest.
void repair_model(source::Model& model, Diagnostics& diagnostics);

}  // namespace animkiln::importers
