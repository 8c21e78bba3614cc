#pragma once

#include <animkiln/bake.h>

#include "importers/bake/clip_cache.h"

namespace animkiln::importers {

/// As `bake`, for a program that bakes again and again. It compresses only the clips that are not
/// in `recent`, and leaves its own there for the next time.
BakeResult rebake(const BakeOptions& options, RecentClips& recent);

}  // namespace animkiln::importers
