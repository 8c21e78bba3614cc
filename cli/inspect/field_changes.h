#pragma once

#include <animkiln/asset.h>

#include <vector>

#include "cli/inspect/compare.h"

namespace animkiln::cli {

/// The stored fields that differ between two verified assets of one kind, each under its path, such
/// as `entities[hero].speed`. Fields that only serve others, such as hashes, are left out.
std::vector<FactChange> field_changes(const Asset& before, const Asset& after);

}  // namespace animkiln::cli
