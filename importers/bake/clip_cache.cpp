#include "importers/bake/clip_cache.h"

#include <animkiln/clip.h>
#include <animkiln/limits.h>
#include <fmt/core.h>

#include <cstring>
#include <fstream>

#include "importers/bake/write_file.h"
#include "importers/io/fs_path.h"
#include "importers/write/clip_writer.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace animkiln::importers {
namespace {

namespace fs = std::filesystem;

// An entry is the clip's bytes and then this. The key seeds it, so an entry under another's name
// counts as damaged.
using Seal = std::uint64_t;

Seal seal_of(ClipKey key, std::span<const std::byte> bytes) {
  return XXH64(bytes.data(), bytes.size(), key.low ^ key.high);
}

}  // namespace

std::string ClipCache::path_of(ClipKey key) const {
  return fmt::format("{}/{:016x}{:016x}.clip", folder_, key.high, key.low);
}

std::optional<EncodedAsset> ClipCache::find(ClipKey key) const {
  const fs::path path = to_path(path_of(key));
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size <= sizeof(Seal) || size > max_bundle_bytes) return std::nullopt;

  EncodedAsset clip{Clip::asset_kind, std::vector<std::byte>(size - sizeof(Seal))};
  Seal seal = 0;
  std::ifstream entry(path, std::ios::binary);
  entry.read(reinterpret_cast<char*>(clip.bytes.data()), std::ssize(clip.bytes));
  entry.read(reinterpret_cast<char*>(&seal), sizeof seal);
  if (!entry || seal != seal_of(key, clip.bytes)) return std::nullopt;
  clip.format_version = clip_format_version(clip.bytes);
  return clip;
}

Result<> ClipCache::store(ClipKey key, const EncodedAsset& clip) const {
  std::error_code error;
  fs::create_directories(to_path(folder_), error);
  if (error) return Error{folder_ + ": " + error.message()};

  const Seal seal = seal_of(key, clip.bytes);
  std::vector<std::byte> entry = clip.bytes;
  entry.resize(entry.size() + sizeof seal);
  std::memcpy(&entry[clip.bytes.size()], &seal, sizeof seal);
  return write_file(path_of(key), entry, Durability::cached);
}

}  // namespace animkiln::importers
