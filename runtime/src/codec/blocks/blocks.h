#pragma once

#include <algorithm>

#include "runtime/src/codec/codec.h"

namespace animkiln::detail {

/// The mirror of the schema's `Block`. A clip's `ClipKeys::index` is an array of these.
struct BlockEntry {
  double start;
  float inverse_duration;
  std::uint32_t offset;
};

/// A time in a clip: its block, and how far through that it lies, from 0 to 1.
struct BlockCursor {
  const std::byte* block = nullptr;
  float fraction = 0;
};

/// Clamps the time, and takes NaN as 0.
inline BlockCursor locate_block(const ClipKeys& keys, double time) {
  const auto* block = static_cast<const BlockEntry*>(keys.index);
  // Just short of a step counts as having reached it.
  const double reached = time + time_epsilon;
  for (std::size_t count = keys.count; count > 1; count -= count / 2) {
    block += block[count / 2].start <= reached ? count / 2 : 0;
  }
  const float fraction = static_cast<float>((time - block->start) * block->inverse_duration);
  return {keys.data + block->offset, std::min(1.0F, std::max(0.0F, fraction))};
}

std::optional<ClipKeys> validate_blocks(const schema::Clip& clip, ChannelLayout layout);

}  // namespace animkiln::detail
