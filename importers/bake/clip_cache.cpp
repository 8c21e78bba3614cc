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

// An entry is the clip's bytes, its errors and then this. The key seeds it, so an entry under
// another's name counts as damaged.
using Seal = std::uint64_t;

Seal seal_of(ClipKey key, std::span<const std::byte> bytes) {
  return XXH64(bytes.data(), bytes.size(), key.low ^ key.high);
}

template <class T>
void append(std::vector<std::byte>& bytes, const T& value) {
  bytes.resize(bytes.size() + sizeof value);
  std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
}

}  // namespace

std::string ClipCache::path_of(ClipKey key) const {
  return fmt::format("{}/{:016x}{:016x}.clip", folder_, key.high, key.low);
}

std::optional<CompressedClip> ClipCache::find(ClipKey key) const {
  const fs::path path = to_path(path_of(key));
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  constexpr std::size_t trailer = sizeof(ClipErrors) + sizeof(Seal);
  if (error || size <= trailer || size > max_bundle_bytes) return std::nullopt;

  CompressedClip clip{{Clip::asset_kind, std::vector<std::byte>(size - sizeof(Seal))}};
  Seal seal = 0;
  std::ifstream entry(path, std::ios::binary);
  entry.read(reinterpret_cast<char*>(clip.bytes.data()), std::ssize(clip.bytes));
  entry.read(reinterpret_cast<char*>(&seal), sizeof seal);
  if (!entry || seal != seal_of(key, clip.bytes)) return std::nullopt;
  std::memcpy(&clip.errors, &clip.bytes[size - trailer], sizeof clip.errors);
  clip.bytes.resize(size - trailer);
  clip.format_version = clip_format_version(clip.bytes);
  return clip;
}

Result<> ClipCache::store(ClipKey key, const CompressedClip& clip) const {
  std::error_code error;
  fs::create_directories(to_path(folder_), error);
  if (error) return Error{folder_ + ": " + error.message()};

  std::vector<std::byte> entry = clip.bytes;
  append(entry, clip.errors);
  append(entry, seal_of(key, entry));
  return write_file(path_of(key), entry, Durability::cached);
}

}  // namespace animkiln::importers
