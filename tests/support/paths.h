#pragma once

#include <string>
#include <string_view>

namespace animkiln::test {

/// A path in the checkout, such as "samples/assets/hero.glb".
std::string source_path(std::string_view relative);
/// A path in the build folder, such as "bin/animkiln".
std::string build_path(std::string_view relative);

std::string read_file(const std::string& path);

/// A new, empty folder that goes away with its contents.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::string path(std::string_view relative = {}) const;
  /// Writes a file, with the folders that it needs, and returns its path.
  std::string write(std::string_view relative, std::string_view contents) const;

 private:
  std::string root_;
};

}  // namespace animkiln::test
