#include "importers/io/input_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "importers/diagnostics/diagnostics.h"
#include "importers/io/fs_path.h"
#include "importers/io/wildcard.h"

namespace animkiln::importers {
namespace {

namespace fs = std::filesystem;

fs::path or_here(const fs::path& folder) { return folder.empty() ? "." : folder; }

/// Absolute and without links. Empty if that cannot be worked out.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(or_here(path), error), error);
}

bool holds(const fs::path& folder, const fs::path& path) {
  if (folder.empty()) return false;
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

/// Neither the root nor the home folder is a project, though a command may be run from there.
bool could_be_project(const fs::path& folder) {
  const char* home = std::getenv("HOME");
  return folder.has_relative_path() && (home == nullptr || !holds(folder, resolved(home)));
}

bool has_wildcard(std::string_view pattern) { return pattern.find_first_of("*?[") != pattern.npos; }

/// What a folder holds, without hidden entries unless `part` starts with a dot.
std::vector<fs::path> list(const fs::path& folder, const std::string& part) {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator entry(or_here(folder), error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = from_path(entry->path().filename());
    if (name.starts_with('.') && !part.starts_with('.')) continue;
    if (matches_wildcard(part, name)) found.push_back(folder / entry->path().filename());
  }
  return found;
}

/// The paths that one more part of a pattern leads to.
std::vector<fs::path> follow(std::vector<fs::path> paths, const fs::path& part,
                             std::set<std::string>& listed) {
  const std::string pattern = from_path(part);
  const bool any_depth = pattern == "**";
  std::vector<fs::path> next;
  std::error_code error;
  while (!paths.empty()) {
    const fs::path folder = std::move(paths.back());
    paths.pop_back();
    if (fs::exists(folder / part, error)) {
      next.push_back(folder / part);
      continue;
    }
    // A plain part that is missing puts its folder on record too, since it may appear there.
    listed.insert(from_path(or_here(folder)));
    if (any_depth) next.push_back(folder);
    for (fs::path& found : list(folder, pattern)) {
      if (any_depth && fs::is_directory(fs::symlink_status(found, error))) {
        paths.push_back(std::move(found));
      } else {
        next.push_back(std::move(found));
      }
    }
    if (!fs::is_directory(or_here(folder), error)) listed.erase(from_path(or_here(folder)));
  }
  return next;
}

}  // namespace

void InputFiles::add_project_folder(const std::string& folder) {
  const fs::path path = resolved(to_path(folder));
  if (could_be_project(path)) project_folders_.push_back(from_path(path));
}

std::string InputFiles::read(const std::string& path, std::size_t max_bytes,
                             const Place& named_at) {
  files_.insert(path);
  const auto fail = [&](std::string_view code, std::string_view what, const char* advice) {
    if (named_at.file.empty()) refuse(code, {path}, fmt::format("the file {}", what), advice);
    refuse(code, named_at, fmt::format("\"{}\" {}", path, what), advice);
  };
  if (memory_) {
    if (!memory_->contains(path)) fail("missing-file", "does not exist", "Check the path.");
    return std::string(memory_->at(path));
  }
  std::error_code error;
  const fs::file_status status = fs::status(to_path(path), error);
  if (status.type() == fs::file_type::not_found || path.find('\0') != path.npos) {
    fail("missing-file", "does not exist", "Check the path and its letter case.");
  }
  if (fs::is_directory(status)) fail("not-a-file", "is a folder", "Name a file in it.");
  if (!error && !fs::is_regular_file(status)) {
    fail("not-a-file", "is a device or a pipe", "Name an ordinary file.");
  }
  const std::uintmax_t size = fs::file_size(to_path(path), error);
  std::ifstream stream(to_path(path), std::ios::binary);
  if (error || !stream) fail("unreadable-file", "cannot be opened", "Check its permissions.");
  if (size == 0) fail("empty-file", "is empty", "Save or export it again.");
  if (size > max_bytes) {
    fail("too-large", fmt::format("has {} bytes, past the limit of {} MiB", size, max_bytes >> 20),
         "Split it, or leave out what is not needed.");
  }
  std::string bytes(size, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    fail("unreadable-file", "could not be read to its end", "Try again once it is whole.");
  }
  if (bytes.starts_with("version https://git-lfs")) {
    fail("lfs-pointer", "is a Git LFS pointer, not the content", "Run `git lfs pull`.");
  }
  return bytes;
}

std::string InputFiles::read_beside(const std::string& model, std::string_view relative_path,
                                    std::size_t max_bytes) {
  const std::string path = path_beside(model, relative_path);
  if (!allow_outside_ && !memory_ && !is_in_project(model, path)) {
    refuse("outside-project", {model},
           fmt::format("\"{}\" lies outside the project's folder", relative_path),
           "Move it beside the file that names it, run from a folder that holds both, or pass "
           "--allow-outside if you trust that file.");
  }
  std::error_code error;
  if (const auto size = fs::file_size(to_path(path), error);
      !memory_ && !error && size > max_bytes) {
    files_.insert(path);
    refuse("too-large", {model},
           fmt::format("with \"{}\", the model and its buffers are past the limit of {} MiB", path,
                       max_model_bytes >> 20),
           "Split it, or leave out what is not needed.");
  }
  return read(path, max_bytes, {model});
}

bool InputFiles::exists_beside(const std::string& model, std::string_view relative_path) const {
  const std::string path = path_beside(model, relative_path);
  std::error_code error;
  return memory_ ? memory_->contains(path) : fs::is_regular_file(to_path(path), error);
}

bool InputFiles::is_in_project(const std::string& model, const std::string& path) const {
  const fs::path target = resolved(to_path(path));
  const fs::path own_folder = resolved(to_path(model).parent_path());
  const fs::path working_folder = resolved(".");
  if (holds(own_folder, target)) return true;
  if (could_be_project(working_folder) && holds(working_folder, own_folder) &&
      holds(working_folder, target)) {
    return true;
  }
  return std::any_of(project_folders_.begin(), project_folders_.end(),
                     [&](const std::string& folder) { return holds(to_path(folder), target); });
}

std::vector<std::string> InputFiles::expand(const std::string& pattern) {
  if (!has_wildcard(pattern)) return {pattern};
  std::set<std::string> matches;
  if (memory_) {
    for (const auto& [path, content] : *memory_) {
      if (matches_wildcard(pattern, path)) matches.insert(path);
    }
  } else if (std::error_code error; fs::exists(to_path(pattern), error)) {
    return {pattern};
  } else {
    std::vector<fs::path> paths(1);
    for (const fs::path& part : to_path(pattern)) paths = follow(std::move(paths), part, folders_);
    for (const fs::path& path : paths) {
      if (fs::is_regular_file(path, error)) matches.insert(from_path(path));
    }
  }
  return globs_.emplace_back(Glob{pattern, {matches.begin(), matches.end()}}).matches;
}

std::string path_beside(std::string_view owner, std::string_view relative_path) {
  std::string relative(relative_path);
  std::replace(relative.begin(), relative.end(), '\\', '/');
  const fs::path path = to_path(owner).parent_path() / to_path(relative);
  // Past a link, `..` leads somewhere else than the spelling suggests.
  const fs::path tidy = path.lexically_normal();
  return from_path(tidy == path || resolved(tidy) == resolved(path) ? tidy : path);
}

std::string path_stem(std::string_view path) { return from_path(to_path(path).stem()); }

std::string path_extension(std::string_view path) {
  std::string extension = from_path(to_path(path).extension());
  for (char& letter : extension) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return extension;
}

}  // namespace animkiln::importers
