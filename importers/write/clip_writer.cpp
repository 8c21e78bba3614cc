#include "importers/write/clip_writer.h"

#include <animkiln/clip.h>

#include <algorithm>
#include <bit>

#include "importers/compress/compress.h"
#include "importers/write/model_writer.h"
#include "runtime/src/bundle/flat.h"
#include "schemas/clip_generated.h"

namespace animkiln::importers {
namespace {

using Bytes = std::vector<std::uint8_t>;

template <class T>
void append(Bytes& bytes, const T& value) {
  for (const std::uint8_t byte : std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value))
    bytes.push_back(byte);
}

detail::StreamHeader header_of(const std::vector<StreamedChannel>& channels, std::size_t segments) {
  std::size_t bits = 0;
  for (const StreamedChannel& channel : channels) bits += channel.grid.format.width();
  const std::size_t row_bytes = (bits + 7) / 8;
  return {static_cast<std::uint16_t>(channels.size()), static_cast<std::uint16_t>(row_bytes),
          static_cast<std::uint8_t>(row_bytes >> 16), static_cast<std::uint8_t>(segments)};
}

void append_row(Bytes& bytes, const std::vector<StreamedChannel>& channels, std::size_t knot) {
  std::uint64_t pending = 0;
  unsigned pending_bits = 0;
  for (const StreamedChannel& channel : channels) {
    pending |= std::uint64_t{channel.knots[knot]} << pending_bits;
    for (pending_bits += channel.grid.format.width(); pending_bits >= 8;
         pending_bits -= 8, pending >>= 8) {
      bytes.push_back(static_cast<std::uint8_t>(pending));
    }
  }
  if (pending_bits > 0) bytes.push_back(static_cast<std::uint8_t>(pending));
}

/// Sorts markers into the clip, and writes each with `write(marker, time)`. None makes no array.
template <class Table, class Marker, class Write>
flatbuffers::Offset<flatbuffers::Vector<flatbuffers::Offset<Table>>> write_markers(
    flatbuffers::FlatBufferBuilder& builder, std::vector<Marker> markers, double duration,
    Write write) {
  if (markers.empty()) return 0;
  std::stable_sort(markers.begin(), markers.end(),
                   [](const Marker& a, const Marker& b) { return a.time < b.time; });
  std::vector<flatbuffers::Offset<Table>> written;
  written.reserve(markers.size());
  for (const Marker& marker : markers)
    written.push_back(write(marker, std::clamp(marker.time, 0.0, duration)));
  return builder.CreateVector(written);
}

}  // namespace

void ClipWriter::add_block(const Span& span, const BlockContent& content) {
  spans_.push_back(span);
  offsets_.push_back(static_cast<std::uint32_t>(data_.size()));

  detail::BlockHeader header{static_cast<std::uint16_t>(content.constants.size())};
  for (std::size_t stream = 0; stream < detail::stream_count; ++stream) {
    header.streams[stream] = header_of(content.streams[stream], content.segments[stream]);
  }
  append(data_, header);
  for (const std::uint16_t channel : content.constant_channels) append(data_, channel);
  for (const float value : content.constants) append(data_, value);
  for (const std::vector<StreamedChannel>& channels : content.streams) {
    for (const StreamedChannel& channel : channels) append(data_, channel.channel);
    for (const StreamedChannel& channel : channels) append(data_, channel.grid.format);
    for (const StreamedChannel& channel : channels) append(data_, channel.grid.base);
    const std::size_t knots = channels.empty() ? 0 : channels.front().knots.size();
    for (std::size_t knot = 0; knot < knots; ++knot) append_row(data_, channels, knot);
  }
}

EncodedAsset ClipWriter::finish(const source::Model& model, const source::Clip& clip,
                                float max_error_mm) const {
  const double duration = playable_duration(clip);
  std::vector<schema::Block> blocks;
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    const double length = spans_[i].end - spans_[i].start;
    blocks.emplace_back(spans_[i].start, length > 1e-12 ? static_cast<float>(1 / length) : 0.0F,
                        offsets_[i]);
  }

  flatbuffers::FlatBufferBuilder builder(data_.size() + 1024);
  std::uint8_t* bytes = nullptr;
  const auto data =
      builder.CreateUninitializedVector(data_.size() + detail::block_over_read, &bytes);
  std::fill_n(std::copy(data_.begin(), data_.end(), bytes), detail::block_over_read, 0);
  const auto block_array = builder.CreateVectorOfStructs(blocks);
  const auto root_motion = detail::write_structs<schema::RootKey>(builder, clip.root_motion);
  const auto events = write_markers<schema::Event>(
      builder, clip.events, duration, [&](const source::Event& event, double time) {
        return schema::CreateEventDirect(builder, time, event.name.c_str(), event.value);
      });
  const auto sounds = write_markers<schema::Sound>(
      builder, clip.sounds, duration, [&](const source::Sound& sound, double time) {
        return schema::CreateSoundDirect(builder, time, sound.name.c_str(), sound.gain);
      });
  return detail::finish_asset(
      builder,
      schema::CreateClip(builder, skeleton_hash(model), duration,
                         static_cast<float>(frame_rate(clip)), max_error_mm,
                         static_cast<std::uint16_t>(model.joints.size()),
                         static_cast<std::uint16_t>(model.morphs.size()), block_array, data,
                         schema::ClipCodec::blocks, static_cast<schema::LoopMode>(clip.loop),
                         clip.additive, events, sounds, root_motion),
      Clip::asset_kind);
}

}  // namespace animkiln::importers
