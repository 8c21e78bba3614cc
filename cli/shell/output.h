#pragma once

#include <string_view>

#include "cli/shell/command.h"

// Standard output, which carries data and nothing else.
namespace animkiln::cli {

/// If the reader has gone, as `head` does, the command ends quietly. Any other failure is an error.
void print(std::string_view text);

/// Prints a command's last text and returns `status`, which stands even if the reader has gone.
Exit finish(std::string_view text, Exit status);

}  // namespace animkiln::cli
