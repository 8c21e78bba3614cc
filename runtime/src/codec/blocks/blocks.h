#pragma once

#include <algorithm>

#include "runtime/src/codec/time_index.h"

namespace animkiln::detail {

/// The block, and how far through it the time lies.
inline KeyCursor locate_block(const ClipKeys& keys, double time) {
  const BlockEntry* block = entry_at(keys, time);
  const float fraction = static_cast<float>((time - block->start) * block->inverse_duration);
  return {keys.data + block->offset, 128, std::min(1.0F, std::max(0.0F, fraction))};
}

std::optional<ClipKeys> validate_blocks(const schema::Clip& clip, ChannelLayout layout);

}  // namespace animkiln::detail
