#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace animkiln::cli {

/// Text from a file, with each byte that could steer a terminal or is not UTF-8 shown as `\x1b`.
std::string printable(std::string_view text);

/// "912 B", "24.5 KiB" or "1.25 MiB".
std::string format_bytes(std::size_t bytes);

/// "1 clip" or "3 clips".
std::string count_of(std::size_t count, std::string_view noun);

/// `compressing [#####-----] 38/76`.
std::string progress_bar(std::string_view label, std::size_t done, std::size_t total);

/// Lines up printable cells in columns. `alignments` has an `l` or an `r` for each column.
std::string format_table(const std::vector<std::vector<std::string>>& rows,
                         std::string_view alignments, std::string_view indent = "");

}  // namespace animkiln::cli
