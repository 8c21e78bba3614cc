#pragma once

#include <memory>
#include <vector>

#include "cli/shell/command.h"

namespace animkiln::cli {

/// In the order that `--help` lists them.
std::vector<std::unique_ptr<Command>> all_commands();

}  // namespace animkiln::cli
