#pragma once

#include <animkiln/bake.h>

#include <span>
#include <string>

#include "cli/shell/command.h"

// What `bake` and `validate` have in common.
namespace animkiln::cli {

/// Adds the options that bear on the checks.
void add_check_options(Usage& usage, BakeOptions& options);

/// Warns of each `--allow` that names no code. This is no diagnostic, so `--werror` lets it pass.
void warn_of_unknown_codes(const BakeOptions& options);

/// "2 errors and 1 warning", for a run that went by these options.
std::string count_problems(std::span<const Diagnostic> diagnostics, const BakeOptions& options);

}  // namespace animkiln::cli
