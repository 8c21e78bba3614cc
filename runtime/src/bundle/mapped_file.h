#pragma once

#include <animkiln/result.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace animkiln::detail {

/// Bytes that stay valid while `owner` lives. Without an owner, they are the caller's.
struct OwnedBytes {
  std::span<const std::byte> bytes;
  std::shared_ptr<const void> owner;
};

/// Both take a UTF-8 path. An error gives the cause alone, such as "is a folder".
Result<OwnedBytes> map_file(const std::string& path);
Result<OwnedBytes> read_file(const std::string& path);

}  // namespace animkiln::detail
