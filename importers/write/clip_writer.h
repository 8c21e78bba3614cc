#pragma once

#include <animkiln/bundle_builder.h>

#include <cstdint>
#include <vector>

#include "importers/compress/channel_coder.h"
#include "importers/compress/spans.h"
#include "runtime/src/pose/activity.h"

namespace animkiln::importers {

/// Packs a clip's blocks, in order, and then writes the clip round them.
class ClipWriter {
 public:
  explicit ClipWriter(detail::ChannelLayout layout) : layout_(layout) {}

  void add_block(const Span& span, BlockContent content);

  /// The span of each block so far.
  const std::vector<Span>& spans() const { return spans_; }

  EncodedAsset finish(const source::Model& model, const source::Clip& clip,
                      float max_error_mm) const;

 private:
  detail::ChannelLayout layout_;
  detail::Activity activity_;
  bool spins_ = false;
  std::vector<Span> spans_;
  std::vector<std::uint32_t> offsets_;
  std::vector<std::uint8_t> data_;
};

/// The oldest bundle format whose runtimes read a clip that was written here correctly.
std::uint32_t clip_format_version(std::span<const std::byte> clip);

}  // namespace animkiln::importers
