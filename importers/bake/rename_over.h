#pragma once

#include <filesystem>
#include <functional>
#include <system_error>

namespace animkiln::importers {

/// Puts the file `from` in the place of `to`, even if a game has that one open or mapped.
std::error_code rename_over(const std::filesystem::path& from, const std::filesystem::path& to);

using Rename = std::function<std::error_code(const std::filesystem::path& from,
                                             const std::filesystem::path& to)>;

/// Windows lets a file that is in use be renamed, but not replaced. So this moves `to` to `aside`
/// first, and back again if `from` then cannot take its place.
std::error_code rename_in_two_steps(const std::filesystem::path& from,
                                    const std::filesystem::path& to,
                                    const std::filesystem::path& aside, const Rename& rename);

}  // namespace animkiln::importers
