#pragma once

#include <optional>

#include "importers/compress/rig.h"
#include "importers/write/clip_writer.h"

namespace animkiln::importers {

/// The most bytes of rows in one clip.
inline constexpr std::size_t max_row_bytes = std::size_t{1} << 28;

/// Encodes a clip for the fast codec. Gives nothing if its rows would pass `max_row_bytes`.
std::optional<ClipErrors> encode_rows(const Rig& rig, const CompressSettings& settings,
                                      const ForEach& for_each, EncodedMotion& motion);

}  // namespace animkiln::importers
