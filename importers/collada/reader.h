#pragma once

#include <string_view>

#include "importers/source/model.h"
#include "importers/source/reader.h"

namespace animkiln::importers {

bool looks_like_collada(std::string_view bytes);

/// Assimp reads the hierarchy, the meshes and the skins. The curves are read here, since Assimp
/// turns them into quaternion keys and loses what lies between those.
source::Model read_collada(const ReadContext& context);

}  // namespace animkiln::importers
