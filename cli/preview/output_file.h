#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace animkiln::preview {

/// The path's extension in lower case. Ends the command, listing those known, if it is not one.
std::string known_extension(const std::string& path, std::string_view purpose,
                            const std::vector<std::string>& known);

/// Ends the command if the path cannot be written, before any work is spent on it.
void check_output(const std::string& path);

/// Puts a whole file in place, or ends the command and leaves the old one.
void write_output(const std::string& path, std::string_view bytes);

}  // namespace animkiln::preview
