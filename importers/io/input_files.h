#pragma once

#include <animkiln/diagnostic.h>

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace animkiln::importers {

/// A model with all the files that it names.
inline constexpr std::size_t max_model_bytes = std::size_t{1} << 30;

/// The one way to the disk for a bake, so that everything it depends on is on record. Paths are
/// UTF-8. Not for use from several threads.
class InputFiles {
 public:
  struct Glob {
    std::string pattern;
    std::vector<std::string> matches;
  };

  /// With `allow_outside`, a model may name any file.
  explicit InputFiles(bool allow_outside = false) : allow_outside_(allow_outside) {}

  /// Counts a folder as the project's: that of a definitions file, say. The root and the home
  /// folder never are. A model's own folder always counts, and so does the working folder when the
  /// model lies below it.
  void add_project_folder(const std::string& folder);

  /// From now on these are the only files, by path. The contents must outlive this.
  void replace_disk(std::map<std::string, std::string_view> files) { memory_ = std::move(files); }

  /// Throws a `Refusal` for a file that is missing, a folder, empty, too large or a Git LFS
  /// pointer. It is placed at `named_at`, if that has a file.
  std::string read(const std::string& path, std::size_t max_bytes, const Place& named_at = {});
  /// Reads a file that a model names. Also refuses one outside the project's folder.
  std::string read_beside(const std::string& model, std::string_view relative_path,
                          std::size_t max_bytes);
  /// Whether a model has such a file to read. Records nothing.
  bool exists_beside(const std::string& model, std::string_view relative_path) const;

  /// The files that `*`, `?`, `[a-z]` and `**` match, sorted; maybe none. A path that exists, or
  /// has no wildcard, stands for itself.
  std::vector<std::string> expand(const std::string& pattern);

  /// Every file that was asked for, also those that were missing or refused.
  const std::set<std::string>& files() const { return files_; }
  /// The folders that globs have listed.
  const std::set<std::string>& folders() const { return folders_; }
  const std::vector<Glob>& globs() const { return globs_; }

 private:
  bool is_in_project(const std::string& model, const std::string& path) const;

  bool allow_outside_;
  std::optional<std::map<std::string, std::string_view>> memory_;
  std::vector<std::string> project_folders_;
  std::set<std::string> files_;
  std::set<std::string> folders_;
  std::vector<Glob> globs_;
};

/// A path that the file `owner` names, as seen from the working folder. Takes backslashes too.
std::string path_beside(std::string_view owner, std::string_view relative_path);
/// "hero" for "art/hero.GLB".
std::string path_stem(std::string_view path);
/// ".glb" for "art/hero.GLB".
std::string path_extension(std::string_view path);

}  // namespace animkiln::importers
