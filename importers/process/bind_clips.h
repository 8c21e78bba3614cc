#pragma once

#include <span>
#include <vector>

#include "importers/diagnostics/diagnostics.h"
#include "importers/process/match_rigs.h"

namespace animkiln::importers {

struct BindOptions {
  std::span<const NamePair> map;  ///< From the file's joints to the character's.
  bool has_unit = false;          ///< Whether the user has scaled the file, so no unit is guessed.
};

/// The clips of `moves`, another file of the same rig, as clips of `character`; none after an
/// error. The character is not yet scaled or stripped, and gains any helper joint that they need.
std::vector<source::Clip> bind_clips(source::Model& character, const source::Model& moves,
                                     const BindOptions& options, Diagnostics& diagnostics);

/// Reports the animated joints that the character lacks. False if next to nothing is left to play.
bool check_coverage(const source::Model& character, const source::Model& moves,
                    const RigMatch& match, Diagnostics& diagnostics);

}  // namespace animkiln::importers
