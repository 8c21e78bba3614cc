#pragma once

#include "importers/source/model.h"
#include "importers/source/reader.h"

namespace animkiln::importers {

/// Reads a format that Assimp reads whole, and warns that nothing vouches for its curves. Assimp
/// runs in a child process, so a file that crashes or hangs it ends in a `Refusal` like any other.
source::Model read_with_assimp(const ReadContext& context);

}  // namespace animkiln::importers
