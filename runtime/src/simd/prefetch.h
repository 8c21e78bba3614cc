#pragma once

#include <cstddef>

namespace animkiln::detail {

/// Asks for the cache lines of some bytes that will be needed soon.
inline void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes = 1) {
#ifdef __GNUC__
#pragma GCC unroll 4
  for (std::size_t at = 0; at < bytes; at += 64) {
    __builtin_prefetch(static_cast<const char*>(start) + at);
  }
  // Without a side effect, g++ finds a function that only prefetches pure, and drops its calls.
  asm volatile("");
#endif
}

}  // namespace animkiln::detail
