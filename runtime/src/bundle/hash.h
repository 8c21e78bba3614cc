#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace animkiln::detail {

/// XXH3. Pass one result as the next seed to hash several pieces.
std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

}  // namespace animkiln::detail
