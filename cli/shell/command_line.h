#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/shell/command.h"

namespace animkiln::cli {

/// Runs the command that the arguments name, and turns every way that it can end into a status.
Exit run_command_line(const std::vector<std::unique_ptr<Command>>& commands,
                      std::vector<std::string> arguments);

}  // namespace animkiln::cli
