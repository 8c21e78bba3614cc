#pragma once

#include <string_view>

#include "importers/source/model.h"
#include "importers/source/reader.h"

namespace animkiln::importers {

/// Whether the bytes start as a binary or an ASCII FBX file does.
bool looks_like_fbx(std::string_view bytes);

/// Reads binary or ASCII FBX, version 7100 or later, whole: joints (chosen and named by
/// `select_joints`), meshes, skins, blend shapes and takes. The clips keep no view of the bytes.
source::Model read_fbx(const ReadContext& context);

}  // namespace animkiln::importers
