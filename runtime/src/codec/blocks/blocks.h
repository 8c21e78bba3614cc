#pragma once

#include <algorithm>

#include "runtime/src/codec/time_index.h"

namespace animkiln::detail {

/// A time in a clip: its block, and how far through that it lies, from 0 to 1.
struct BlockCursor {
  const std::byte* block = nullptr;
  float fraction = 0;
};

/// Clamps the time, and takes NaN as 0.
inline BlockCursor locate_block(const ClipKeys& keys, double time) {
  const BlockEntry* block = entry_at(keys, time);
  const float fraction = static_cast<float>((time - block->start) * block->inverse_duration);
  return {keys.data + block->offset, std::min(1.0F, std::max(0.0F, fraction))};
}

std::optional<ClipKeys> validate_blocks(const schema::Clip& clip, ChannelLayout layout);

}  // namespace animkiln::detail
