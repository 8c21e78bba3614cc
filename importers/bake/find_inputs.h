#pragma once

#include <string>
#include <vector>

#include "importers/diagnostics/diagnostics.h"

namespace animkiln::importers {

struct FoundInputs {
  std::vector<std::string> files;
  std::vector<std::string> skipped;  ///< JSON files that are some other program's.
};

/// Puts in the place of each folder the models, bundles and definitions below it, sorted. Hidden
/// entries and links to folders are passed over.
FoundInputs find_inputs(const std::vector<std::string>& paths, Diagnostics& diagnostics);

/// By its name, or by its first bytes.
bool is_bundle_file(const std::string& path);

}  // namespace animkiln::importers
