#include "importers/compress/blocks/block_writer.h"

#include <algorithm>
#include <bit>

namespace animkiln::importers {
namespace {

using Bytes = std::vector<std::uint8_t>;

template <class T>
void append(Bytes& bytes, const T& value) {
  for (const std::uint8_t byte : std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value))
    bytes.push_back(byte);
}

using Channels = std::span<const CodedChannel>;
using Shape = Coding::Shape;

/// Of channels sorted by shape, those from one shape to another.
Channels with_shapes(Channels channels, Shape first, Shape last) {
  return {std::partition_point(channels.begin(), channels.end(),
                               [&](const auto& c) { return c.shape < first; }),
          std::partition_point(channels.begin(), channels.end(),
                               [&](const auto& c) { return c.shape <= last; })};
}

void append_row(Bytes& bytes, const std::vector<const Knots*>& columns, std::size_t knot) {
  std::uint64_t pending = 0;
  unsigned pending_bits = 0;
  for (const Knots* column : columns) {
    pending |= std::uint64_t{column->fields[knot]} << pending_bits;
    for (pending_bits += column->grid.width; pending_bits >= 8; pending_bits -= 8, pending >>= 8) {
      bytes.push_back(static_cast<std::uint8_t>(pending));
    }
  }
  if (pending_bits > 0) bytes.push_back(static_cast<std::uint8_t>(pending));
}

detail::StreamHeader append_stream(Bytes& bytes, detail::Stream stream, Channels channels) {
  if (channels.empty()) return {};
  std::vector<const Knots*> columns;
  for (const CodedChannel& c : channels) {
    const bool second = stream == detail::arch_stream ||
                        (stream == detail::coarse_spline_stream && c.shape == Shape::trended);
    columns.push_back(second ? &c.second_knots : &c.knots);
  }

  detail::KnotFormat format;
  std::size_t row_bits = 0;
  append(bytes, format);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const KnotGrid& grid = columns[i]->grid;
    format = {static_cast<std::uint16_t>(grid.format.bits | (format.next_start(i) + grid.width))};
    append(bytes, format);
    row_bits += grid.width;
  }
  for (const Knots* column : columns) append(bytes, column->grid.base);
  const std::size_t knots = columns.front()->fields.size();
  for (std::size_t knot = 0; knot < knots; ++knot) append_row(bytes, columns, knot);
  return {static_cast<std::uint8_t>(columns.size()),
          static_cast<std::uint8_t>(knots + 1 - detail::stream_order[stream]),
          static_cast<std::uint16_t>((row_bits + 7) / 8)};
}

void append_part(Bytes& bytes, Channels channels, bool more_parts) {
  const Channels constants = with_shapes(channels, Shape::constant, Shape::constant);
  const Channels streams[detail::stream_count] = {
      with_shapes(channels, Shape::arched, Shape::trended),
      with_shapes(channels, Shape::arched, Shape::arched),
      with_shapes(channels, Shape::trended, Shape::coarse_spline),
      with_shapes(channels, Shape::fine_spline, Shape::fine_spline)};

  detail::PartHeader header{.constants = static_cast<std::uint8_t>(constants.size()),
                            .trends = static_cast<std::uint8_t>(
                                with_shapes(channels, Shape::trended, Shape::trended).size()),
                            .more_parts = more_parts};
  const std::size_t header_at = bytes.size();
  append(bytes, header);
  for (const CodedChannel& channel : channels) append(bytes, channel.channel);
  for (std::size_t stream = 0; stream < detail::stream_count; ++stream) {
    header.streams[stream] = append_stream(bytes, detail::Stream{stream}, streams[stream]);
  }
  for (const CodedChannel& channel : constants) append(bytes, storable(channel.constant));
  std::memcpy(&bytes[header_at], &header, sizeof header);
}

}  // namespace

void BlockWriter::add_block(const Span& span, BlockContent content) {
  for (const CodedChannel& coded : content) {
    if (coded.channel >= layout_.first_morph()) continue;
    activity_.add_channel(coded.channel);
    spins_ |= detail::component_of(coded.channel) == detail::rotation_w;
  }
  spans_.push_back(span);
  offsets_.push_back(static_cast<std::uint32_t>(data_.size()));

  std::stable_sort(content.begin(), content.end(),
                   [](const auto& a, const auto& b) { return a.shape < b.shape; });
  Channels rest = content;
  do {
    const Channels part = rest.first(std::min(rest.size(), detail::max_part_channels));
    rest = rest.subspan(part.size());
    append_part(data_, part, !rest.empty());
  } while (!rest.empty());
}

void BlockWriter::finish(EncodedMotion& motion) const {
  motion.codec = schema::ClipCodec::blocks;
  motion.blocks.clear();
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    const double length = spans_[i].end - spans_[i].start;
    motion.blocks.emplace_back(spans_[i].start,
                               length > 1e-12 ? static_cast<float>(1 / length) : 0.0F, offsets_[i]);
  }
  motion.data = data_;
  motion.activity = std::bit_cast<schema::Activity>(activity_);
  motion.spins = spins_;
}

}  // namespace animkiln::importers
