#include "tests/support/paths.h"

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace animkiln::test {

namespace fs = std::filesystem;

namespace {

/// Windows would read a plain string in its own code page.
fs::path from_utf8(const std::string& path) { return std::u8string(path.begin(), path.end()); }

}  // namespace

std::string source_path(std::string_view relative) {
  return std::string(ANIMKILN_SOURCE_DIR "/").append(relative);
}

std::string build_path(std::string_view relative) {
  return std::string(ANIMKILN_BINARY_DIR "/").append(relative);
}

std::string read_file(const std::string& path) {
  std::ostringstream contents;
  contents << std::ifstream(from_utf8(path), std::ios::binary).rdbuf();
  return contents.str();
}

ScratchFolder::ScratchFolder() {
  std::random_device random;
  do {
    root_ = (fs::temp_directory_path() / ("animkiln-" + std::to_string(random()))).string();
  } while (!fs::create_directory(root_));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string ScratchFolder::path(std::string_view relative) const {
  return relative.empty() ? root_ : (root_ + "/").append(relative);
}

std::string ScratchFolder::write(std::string_view relative, std::string_view contents) const {
  const std::string file = path(relative);
  fs::create_directories(from_utf8(file).parent_path());
  std::ofstream(from_utf8(file), std::ios::binary) << contents;
  return file;
}

}  // namespace animkiln::test
