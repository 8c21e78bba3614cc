#pragma once

#include <span>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/keyed_clip.h"

namespace animkiln::importers {

/// Warns if the earliest key of a clip that plays from time 0 is well after that, or well before.
void warn_of_first_key(std::span<const source::Channel> channels, const Place& clip,
                       Diagnostics& diagnostics);
void warn_of_first_key(double first, const Place& clip, Diagnostics& diagnostics);

}  // namespace animkiln::importers
