#pragma once

#include <cstddef>

namespace animkiln::test {

/// How often this program has called `operator new`, on any thread.
std::size_t allocation_count();
/// Bytes that `operator new` has given out and not yet got back.
std::size_t allocated_bytes();

}  // namespace animkiln::test
