#pragma once

#include <animkiln/export.h>

// The version of these headers. The build reads it from here.
#define ANIMKILN_VERSION_MAJOR 1
#define ANIMKILN_VERSION_MINOR 1
#define ANIMKILN_VERSION_PATCH 0

/// For comparisons: `#if ANIMKILN_VERSION_NUMBER >= ANIMKILN_MAKE_VERSION(1, 2, 0)`.
#define ANIMKILN_MAKE_VERSION(major, minor, patch) ((major) * 1000000 + (minor) * 1000 + (patch))
#define ANIMKILN_VERSION_NUMBER \
  ANIMKILN_MAKE_VERSION(ANIMKILN_VERSION_MAJOR, ANIMKILN_VERSION_MINOR, ANIMKILN_VERSION_PATCH)

namespace animkiln {

/// The `ANIMKILN_VERSION_NUMBER` of the library that is linked.
ANIMKILN_API int linked_version();

}  // namespace animkiln
