#pragma once

#include <cstdint>
#include <vector>

#include "importers/compress/blocks/channel_coder.h"
#include "importers/compress/spans.h"
#include "importers/write/clip_writer.h"
#include "runtime/src/pose/activity.h"

namespace animkiln::importers {

/// Packs a clip's blocks, in order.
class BlockWriter {
 public:
  explicit BlockWriter(detail::ChannelLayout layout) : layout_(layout) {}

  void add_block(const Span& span, BlockContent content);

  /// The span of each block so far.
  const std::vector<Span>& spans() const { return spans_; }

  /// Fills in the codec's own fields.
  void finish(EncodedMotion& motion) const;

 private:
  detail::ChannelLayout layout_;
  detail::Activity activity_;
  bool spins_ = false;
  std::vector<Span> spans_;
  std::vector<std::uint32_t> offsets_;
  std::vector<std::uint8_t> data_;
};

}  // namespace animkiln::importers
