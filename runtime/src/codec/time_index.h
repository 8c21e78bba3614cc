#pragma once

#include "runtime/src/codec/codec.h"

namespace animkiln::detail {

/// The mirror of the schema's `Block`. A clip's `ClipKeys::index` is an array of these.
struct BlockEntry {
  double start;
  float inverse_duration;
  std::uint32_t offset;
};

/// The last entry that has started by a time, or else the first.
inline const BlockEntry* entry_at(const ClipKeys& keys, double time) {
  const auto* entry = static_cast<const BlockEntry*>(keys.index);
  // Just short of a step counts as having reached it.
  const double reached = time + time_epsilon;
  for (std::size_t count = keys.count; count > 1; count -= count / 2) {
    entry += entry[count / 2].start <= reached ? count / 2 : 0;
  }
  return entry;
}

}  // namespace animkiln::detail
