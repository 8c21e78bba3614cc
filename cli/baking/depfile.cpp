#include "cli/baking/depfile.h"

#include <set>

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
  for (const std::string& file : result.files) paths.insert(escaped(absolute(file)));
  for (const std::string& folder : result.folders) paths.insert(escaped(absolute(folder)));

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
