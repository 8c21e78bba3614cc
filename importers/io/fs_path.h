#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Paths are UTF-8 everywhere but at the file system, whatever the platform's own code page.
namespace animkiln::importers {

inline std::filesystem::path to_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

inline std::string from_path(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace animkiln::importers
