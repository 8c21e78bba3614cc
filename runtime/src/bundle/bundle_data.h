#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "runtime/src/bundle/mapped_file.h"
#include "runtime/src/host/containers.h"
#include "schemas/bundle_generated.h"

namespace animkiln::detail {

/// This many bytes follow the last asset, so that SIMD code may read past the end of any.
inline constexpr std::size_t asset_over_read = 64;

constexpr std::size_t padded_asset_size(std::size_t size) {
  return (size + asset_alignment - 1) / asset_alignment * asset_alignment;
}

/// What the copies and views of one `Bundle` share.
struct BundleData {
  BundleData(OwnedBytes bytes, std::string_view name) : file(std::move(bytes)), label(name) {}

  OwnedBytes file;
  String label;
  /// For `Bundle::label`, whose type is the standard string. It is made when first asked for.
  mutable std::string public_label;
  mutable std::once_flag has_public_label;
  const schema::Stamp* stamp = nullptr;
  std::span<const schema::Entry> entries;
  std::string_view names;
  const std::byte* asset_bytes = nullptr;

  std::string_view name_of(const schema::Entry& entry) const {
    return {names.data() + entry.name_offset(), entry.name_size()};
  }
};

/// What the stamp, which lies within `file`, should hold.
std::uint64_t content_hash(std::span<const std::byte> file, const schema::Stamp& stamp);

}  // namespace animkiln::detail
