#pragma once

#include <map>
#include <optional>
#include <string>

#include "importers/compress/compress.h"

namespace animkiln::importers {

/// The compressed clips of the last bake, in memory.
using RecentClips = std::map<ClipKey, CompressedClip>;

/// Compressed clips in a folder, one file for each key. Threads and processes may share it: an
/// entry appears whole or not at all, and carries a hash that tells if it has been damaged since.
class ClipCache {
 public:
  explicit ClipCache(std::string folder) : folder_(std::move(folder)) {}

  /// Nothing, if the entry is missing or damaged.
  std::optional<CompressedClip> find(ClipKey key) const;
  Result<> store(ClipKey key, const CompressedClip& clip) const;

 private:
  std::string path_of(ClipKey key) const;

  std::string folder_;
};

}  // namespace animkiln::importers
