#pragma once

#include <string_view>

#include "importers/source/model.h"
#include "importers/source/reader.h"

namespace animkiln::importers {

/// Whether the bytes start as a .glb or a .gltf does.
bool looks_like_gltf(std::string_view bytes);

/// Reads glTF 2.0 in either form. It reports a damaged curve, mesh or skin as an error, and goes on
/// without it. The clips keep no view of the bytes.
source::Model read_gltf(const ReadContext& context);

}  // namespace animkiln::importers
