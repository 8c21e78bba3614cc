#include <algorithm>
#include <cmath>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/codec/blocks/blocks.h"
#include "runtime/src/codec/blocks/format.h"
#include "schemas/clip_generated.h"

namespace animkiln::detail {
namespace {

/// Walks a clip's blocks, checking that decoding them stays within the clip and the pose.
class BlockChecker {
 public:
  BlockChecker(std::span<const std::byte> data, ChannelLayout layout)
      : data_(data), layout_(layout) {}

  bool check(std::span<const BlockEntry> blocks, double duration) {
    double earliest = 0;
    for (const BlockEntry& block : blocks) {
      const bool in_order = block.start >= earliest && block.start <= duration;
      const bool has_length = block.inverse_duration >= 0 && std::isfinite(block.inverse_duration);
      if (!in_order || !has_length || block.offset != at_ || !check_block()) return false;
      earliest = block.start;
    }
    return !blocks.empty();
  }

 private:
  const std::byte* take(std::size_t size) {
    if (size > data_.size() - at_) return nullptr;
    at_ += size;
    return data_.data() + at_ - size;
  }

  bool check_channels(std::size_t count) {
    const std::byte* channels = take(2 * count);
    if (channels == nullptr || count > max_part_channels) return false;
    std::uint16_t largest = 0;
    for (std::size_t i = 0; i < count; ++i)
      largest = std::max(largest, read_unaligned<std::uint16_t>(channels, i));
    return count == 0 || largest < layout_.end();
  }

  bool check_constants(std::size_t count) {
    const std::byte* values = take(4 * count);
    bool valid = values != nullptr;
    for (std::size_t i = 0; valid && i < count; ++i)
      valid = std::abs(read_unaligned<float>(values, i)) < largest_clip_value;
    return valid;
  }

  bool check_stream(const StreamHeader& header, Stream stream) {
    if (header.channels == 0) return true;
    const std::byte* formats = take(header.bytes(stream));
    if (formats == nullptr || read_unaligned<std::uint16_t>(formats) != 0) return false;
    std::size_t bits = 0;
    unsigned widest = 0;
    for (std::size_t i = 0; i < header.channels; ++i) {
      const unsigned width = read_unaligned<KnotFormat>(formats, i + 1).end() -
                             read_unaligned<KnotFormat>(formats, i).next_start(i);
      widest = std::max(widest, width);
      bits += width;
    }
    return widest <= max_knot_bits && header.row_bytes == (bits + 7) / 8 && header.segments > 0;
  }

  bool check_block() {
    for (bool more = true; more;) {
      const std::byte* start = take(sizeof(PartHeader));
      if (start == nullptr) return false;
      const auto header = read_unaligned<PartHeader>(start);
      const auto& streams = header.streams;
      const std::size_t linear = streams[linear_stream].channels;
      bool valid = streams[arch_stream].channels <= linear && header.trends <= linear &&
                   header.trends <= streams[coarse_spline_stream].channels &&
                   check_channels(header.channels());
      for (std::size_t stream = 0; stream < stream_count; ++stream) {
        valid = valid && check_stream(streams[stream], Stream{stream});
      }
      if (!valid || !check_constants(header.constants)) return false;
      more = header.more_parts != 0;
    }
    return true;
  }

  std::span<const std::byte> data_;
  ChannelLayout layout_;
  std::size_t at_ = 0;
};

}  // namespace

std::optional<ClipKeys> validate_blocks(const schema::Clip& clip, ChannelLayout layout) {
  const auto blocks = array<BlockEntry>(clip.blocks());
  const auto data = array<std::byte>(clip.data());
  if (!BlockChecker(data, layout).check(blocks, clip.duration())) return std::nullopt;
  return ClipKeys{blocks.data(), data.data(), blocks.size()};
}

}  // namespace animkiln::detail
