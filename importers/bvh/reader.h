#pragma once

#include <string_view>

#include "importers/source/model.h"
#include "importers/source/reader.h"

namespace animkiln::importers {

bool looks_like_bvh(std::string_view bytes);

/// Lengths are taken as metres, since the format has no unit. The clip is named after the file.
source::Model read_bvh(const ReadContext& context);

}  // namespace animkiln::importers
