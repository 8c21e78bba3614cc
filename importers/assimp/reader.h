#pragma once

#include <string_view>

#include "importers/source/model.h"
#include "importers/source/reader.h"

// The formats that Assimp reads whole. It runs in a child process, so a file that crashes or hangs
// it ends in a `Refusal` like any other.
namespace animkiln::importers {

bool looks_like_collada(std::string_view bytes);

source::Model read_collada(const ReadContext& context);

}  // namespace animkiln::importers
