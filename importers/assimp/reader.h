#pragma once

#include <string_view>

#include "importers/source/model.h"
#include "importers/source/reader.h"

// The formats that Assimp reads whole. It runs in a child process, so a file that crashes or hangs
// it ends in a `Refusal` like any other.
namespace animkiln::importers {

bool looks_like_bvh(std::string_view bytes);
bool looks_like_collada(std::string_view bytes);

/// Lengths are taken as metres, since the format has no unit. The clip is named after the file.
source::Model read_bvh(const ReadContext& context);
source::Model read_collada(const ReadContext& context);

}  // namespace animkiln::importers
