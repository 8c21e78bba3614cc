#pragma once

#include <cstring>
#include <vector>

#include "runtime/src/bundle/hash.h"

namespace animkiln::test {

/// Saved state with the checksum that suits its bytes, so that the checks behind that are reached.
inline std::vector<std::byte> resealed(std::vector<std::byte> state) {
  std::uint32_t sum = 0;
  if (state.size() < sizeof sum) return state;
  const std::size_t size = state.size() - sizeof sum;
  sum = static_cast<std::uint32_t>(detail::hash_bytes(std::span(state).first(size)));
  std::memcpy(&state[size], &sum, sizeof sum);
  return state;
}

}  // namespace animkiln::test
