#include "cli/baking/depfile.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "cli/shell/log.h"
#include "importers/io/fs_path.h"

#ifndef _WIN32
#include <glob.h>
#endif

namespace animkiln::cli {
namespace {

namespace fs = std::filesystem;
using importers::from_path;
using importers::to_path;

/// No such file exists, so what depends on it is never up to date.
constexpr const char* always_bake = "animkiln-always-bake";
/// A path without '=' that exists everywhere and seldom changes. Ninja cannot take "/".
constexpr const char* neutral_path = "/usr";

std::string escaped(std::string_view path) {
  std::string text;
  for (const char c : path) {
    if (c == ' ' || c == '#') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

/// Make strips a last space, and reads "a(b)" as an archive's member and "a&:" as a group.
bool ends_badly(std::string_view path) {
  return std::string_view(" )&\\").find(path.back()) != path.npos;
}

/// Make and Ninja share no way to escape what this refuses.
bool can_escape(std::string_view path) {
  for (std::size_t i = 0; i < path.size(); ++i) {
    const auto c = static_cast<unsigned char>(path[i]);
    if (c < ' ' || c == '|' || c == ';') return false;
    if (c == '\\' && path.find_first_of(" #%=:\\", i + 1) == i + 1) return false;
  }
  return !ends_badly(path);
}

/// Make takes "take[1].glb" for a pattern, and so for "take1.glb" if that exists.
bool matches_only_other_files([[maybe_unused]] const std::string& path) {
#ifdef _WIN32
  return false;
#else
  glob_t found{};
  const bool misses = glob(path.c_str(), 0, nullptr, &found) == 0 &&
                      std::count(found.gl_pathv, found.gl_pathv + found.gl_pathc, path) == 0;
  globfree(&found);
  return misses;
#endif
}

/// A colon after a drive's letter is understood.
bool can_be_prerequisite(const std::string& path) {
  return can_escape(path) && path.find(':', 2) == path.npos && !matches_only_other_files(path);
}

/// With `for_make`, so that Make sees no pattern or assignment in it, which Ninja cannot read.
std::string as_target(std::string_view path, bool for_make) {
  std::string text;
  for (const char c : escaped(path)) {
    if ((c == '%' && for_make) || (c == ':' && !to_path(path).has_root_name())) text += '\\';
    text += c == '=' && for_make ? "$(strip =)" : std::string(1, c);
  }
  return text;
}

// The build tool may run in another folder. Links stay, since one may be pointed elsewhere.
std::string absolute(const std::string& path) {
  fs::path whole;
  for (const fs::path& part : fs::absolute(to_path(path))) {
    if (part == ".." && !fs::is_symlink(whole)) {
      whole = whole.parent_path();
    } else if (part != "." && !part.empty()) {
      whole /= part;
    }
  }
  return from_path(whole);
}

}  // namespace

std::string depfile_text(const std::string& target, const BakeResult& result) {
  std::set<std::string> paths;
  const auto add = [&](const std::string& path) {
    if (can_be_prerequisite(path)) {
      paths.insert(escaped(path));
      return;
    }
    log_warning(fmt::format(
        "a depfile cannot name \"{}\", so every build will bake; take out its punctuation", path));
    paths.insert(always_bake);
  };
  for (const std::string& file : result.files) add(absolute(file));
  for (const std::string& folder : result.folders) {
    const std::string path = absolute(folder);
    add(ends_badly(path) ? path + "/." : path);
  }
  if (!can_escape(target)) {
    log_warning(fmt::format(
        "a depfile cannot name the bundle \"{}\", so builds may skip it; take out its punctuation",
        target));
  }

  // To Make, a '=' in the first prerequisite sets a variable for the target.
  const std::string first = paths.empty() ? "" : *paths.begin();
  const bool needs_lead = first.starts_with('/') && first.find('=') != first.npos;
  std::string prerequisites = needs_lead ? std::string(" ") + neutral_path : "";
  for (const std::string& path : paths) prerequisites += " \\\n  " + path;
  if (needs_lead) paths.insert(neutral_path);

  std::string text;
  // The plain rule stays even then, for CMake's Makefiles, and does no harm.
  if (std::getenv("MAKELEVEL") != nullptr && as_target(target, true) != as_target(target, false)) {
    text += as_target(target, true) + ':' + prerequisites + '\n';
  }
  text += as_target(target, false) + ':' + prerequisites + '\n';
  // Without a rule of its own, a file that has since been deleted would stop Make.
  for (const std::string& path : paths) text += path + ":\n";
  return text;
}

void outdate_folders(const std::string& target, const BakeResult& result) {
  std::error_code ignored;
  for (const std::string& folder : result.folders) {
    const auto changed = fs::last_write_time(to_path(folder), ignored);
    if (changed > fs::last_write_time(to_path(target), ignored)) {
      fs::last_write_time(to_path(target), changed, ignored);
    }
  }
}

}  // namespace animkiln::cli
