#pragma once

#include <memory>
#include <string>

#include "importers/definitions/report.h"
#include "importers/text/json.h"

namespace animkiln::importers::definitions {

/// Takes a file's bytes as people save them, and gives each node its line and column. Null if it
/// is too broken to read on.
std::unique_ptr<const JsonTree> parse_json(std::string file, std::string bytes, Report& report);

}  // namespace animkiln::importers::definitions
