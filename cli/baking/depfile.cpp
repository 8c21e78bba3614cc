#include "cli/baking/depfile.h"

#include <fmt/core.h>

#include <set>

#include "cli/shell/log.h"
#include "importers/io/fs_path.h"

namespace animkiln::cli {
namespace {

namespace fs = std::filesystem;
using importers::from_path;
using importers::to_path;

std::string escaped(std::string_view path) {
  std::string text;
  for (const char c : path) {
    if (c == ' ' || c == '#') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

/// Make and Ninja share no way to escape these. A colon after a drive's letter is understood.
bool fits_a_rule(std::string_view path) {
  return path.find_first_of("|;\t\n") == path.npos && path.find(':', 2) == path.npos;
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
  const auto add = [&](const std::string& relative) {
    const std::string path = absolute(relative);
    if (fits_a_rule(path)) {
      paths.insert(escaped(path));
      return;
    }
    log_warning(fmt::format(
        "a depfile cannot name \"{}\", so every build will bake; take out its '|', ':' or ';'",
        path));
    paths.insert("animkiln-always-bake");  // No such file, so never up to date.
  };
  for (const std::string& file : result.files) add(file);
  for (const std::string& folder : result.folders) add(folder);

  std::string text = escaped(target) + ':';
  for (const std::string& path : paths) text += " \\\n  " + path;
  text += '\n';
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
