#pragma once

#include <animkiln/bake.h>

#include <string>

namespace animkiln::cli {

/// A rule for Make or Ninja: `target` depends on each file that the bake read, and on each folder
/// that a glob listed, since a folder's time changes when a file appears in it.
std::string depfile_text(const std::string& target, const BakeResult& result);

/// Makes `target` as new as the result's folders, in case writing it has changed one of them.
void outdate_folders(const std::string& target, const BakeResult& result);

}  // namespace animkiln::cli
