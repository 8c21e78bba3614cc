#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Paths are UTF-8 everywhere but at the file system, whatever the platform's own code page.
namespace animkiln::importers {

inline std::filesystem::path to_path(std::string_view utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

inline std::string from_path(const std::filesystem::path& path) {
  const std::u8string utf8 = path.generic_u8string();
  return {utf8.begin(), utf8.end()};
}

}  // namespace animkiln::importers
