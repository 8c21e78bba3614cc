#pragma once

#include <animkiln/bundle_builder.h>

#include <cstdint>
#include <vector>

#include "importers/compress/channel_coder.h"
#include "importers/compress/spans.h"

namespace animkiln::importers {

/// Packs a clip's blocks, in order, and then writes the clip round them.
class ClipWriter {
 public:
  void add_block(const Span& span, const BlockContent& content);

  /// The span of each block so far.
  const std::vector<Span>& spans() const { return spans_; }

  EncodedAsset finish(const source::Model& model, const source::Clip& clip,
                      float max_error_mm) const;

 private:
  std::vector<Span> spans_;
  std::vector<std::uint32_t> offsets_;
  std::vector<std::uint8_t> data_;
};

}  // namespace animkiln::importers
