#pragma once

#include <animkiln/diagnostic.h>

#include <cstddef>
#include <string_view>

// Standard error. Every message is made safe for a terminal, and any thread may log.
namespace animkiln::cli {

enum class Verbosity { quiet, normal, verbose };
void set_verbosity(Verbosity verbosity);

/// Only with `--verbose`.
void log_detail(std::string_view message);
/// Not with `--quiet`.
void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);
void log_diagnostic(const Diagnostic& diagnostic);
/// The program's own text, which may have several lines.
void log_text(std::string_view text);

/// Draws a bar over the last one, on a terminal only. It goes when `done` reaches `total`.
void show_progress(std::string_view label, std::size_t done, std::size_t total);

}  // namespace animkiln::cli
