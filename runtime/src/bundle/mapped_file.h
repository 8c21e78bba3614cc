#pragma once

#include <animkiln/result.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace animkiln::detail {

inline constexpr std::size_t asset_alignment = 16;

/// Bytes that stay valid while `owner` lives. Without an owner, they are the caller's.
struct OwnedBytes {
  std::span<const std::byte> bytes;
  std::shared_ptr<const void> owner;
};

/// Both are on the heap, aligned for a bundle.
std::shared_ptr<void> allocate_bytes(std::size_t size);
OwnedBytes copy_bytes(std::span<const std::byte> bytes);

/// Both take a UTF-8 path. An error gives the cause alone, such as "is a folder".
Result<OwnedBytes> map_file(std::string_view path);
Result<OwnedBytes> read_file(std::string_view path);

}  // namespace animkiln::detail
