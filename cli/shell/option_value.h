#pragma once

#include <string>

#include "cli/shell/command.h"

namespace animkiln::cli {

/// Stores one word of the command line in an option's target, or ends with a usage error.
void store_value(const Option& option, const std::string& word);

/// Whether the option may be given more than once.
bool is_list(const Option& option);

/// Ends with a usage error if the first word is neither a command nor an option.
void check_command_name(const std::vector<Usage>& usages, const std::string& word);

}  // namespace animkiln::cli
