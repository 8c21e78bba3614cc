#pragma once

#include <span>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"

namespace animkiln::importers {

/// Warns if the clips that `file` gave a character hold its bones at other lengths than its own:
/// they were made for another body, and would pull the skin to that one's proportions.
void check_bone_lengths(const source::Model& character, std::span<const source::Clip> clips,
                        const std::string& file, Diagnostics& diagnostics);

}  // namespace animkiln::importers
