#pragma once

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"

namespace animkiln::importers {

/// Warns of a loop whose root motion turns by so little that it was meant to go straight.
void check_heading_drift(const source::Clip& clip, const Place& place, Diagnostics& diagnostics);

/// Warns of a clip in which the joint that carries the body starts far from the entity.
void check_start(const source::Model& model, const source::Clip& clip, int joint,
                 const Place& place, Diagnostics& diagnostics);

}  // namespace animkiln::importers
