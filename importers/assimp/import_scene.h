#pragma once

#include "importers/assimp/flat_scene.h"
#include "importers/source/reader.h"

namespace animkiln::importers {

/// Runs Assimp in a child process, on `bytes` in place of the context's. Assimp never sees the
/// disk: the files that it asks for come through the context, so they are on record. Throws a
/// `Refusal` that has Assimp's complaint, or says that it crashed or hung.
FlatScene import_scene(const ReadContext& context, std::string_view bytes);

}  // namespace animkiln::importers
