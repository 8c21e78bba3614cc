#pragma once

#include <cstddef>

namespace animkiln::test {

/// How often this program has called `operator new`, on any thread.
std::size_t allocation_count();
/// Bytes that `operator new` has given out and not yet got back.
std::size_t allocated_bytes();

/// While it is on, plain `operator new` aligns to 8 and never to 16, as an engine's own may. False
/// under the address sanitizer, whose `operator new` stays.
bool misalign_allocations(bool on);

}  // namespace animkiln::test
