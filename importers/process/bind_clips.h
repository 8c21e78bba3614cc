#pragma once

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"

namespace animkiln::importers {

/// Appends the clips of `moves`, another file of the same rig, to `character`. Both are as their
/// readers left them: not yet scaled or stripped. A lone take gets the name of `moves`, its
/// file's stem. A clip that cannot be bound, or whose name is taken, is an error and is left out.
void bind_clips(source::Model& character, const source::Model& moves, Diagnostics& diagnostics);

}  // namespace animkiln::importers
