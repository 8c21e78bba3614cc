#include <bit>
#include <cmath>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/codec/rows/rows.h"
#include "schemas/clip_generated.h"

namespace animkiln::detail {
namespace {

bool are_valid_intervals(std::span<const BlockEntry> intervals, double duration,
                         std::size_t row_count) {
  double earliest = 0;
  std::size_t next_row = 0;
  for (const BlockEntry& interval : intervals) {
    if (!(interval.start >= earliest && interval.start <= duration) ||
        !(interval.inverse_duration >= 0 && std::isfinite(interval.inverse_duration)) ||
        interval.offset < next_row) {
      return false;
    }
    earliest = interval.start;
    next_row = std::size_t{interval.offset} + 2;
  }
  return !intervals.empty() && next_row <= row_count;
}

/// Compares bits, which the compiler can do several at a time.
bool are_within(const std::byte* track, std::size_t count, float limit) {
  const auto* bits = reinterpret_cast<const std::int32_t*>(track);
  std::int32_t past = 0;
  for (std::size_t i = 0; i < count; ++i)
    past |= std::bit_cast<std::int32_t>(limit) - (bits[i] & 0x7fffffff);
  return past >= 0;
}

bool is_valid_track(const std::byte* track, TrackKind kind, RotationFormat rotations) {
  return !holds_floats(kind, rotations) ||
         are_within(track, track_values(kind),
                    kind == TrackKind::rotation ? 2 : largest_clip_value);
}

bool are_valid_tracks(std::span<const std::byte> data, const RowsHeader& header,
                      TrackLayout tracks) {
  const auto* places = reinterpret_cast<const TrackPlace*>(&header + 1);
  std::size_t row_bytes = 0;
  for (std::size_t track = 0; track < tracks.count; ++track) {
    const TrackKind kind = tracks.kind(track);
    const std::size_t offset = places[track].offset();
    const std::size_t bytes = track_bytes(kind, header.rotations);
    if (!places[track].varies()) {
      if (offset % track_alignment != 0 || offset + bytes > header.rows_at ||
          !is_valid_track(&data[offset], kind, header.rotations)) {
        return false;
      }
      continue;
    }
    if (offset != row_bytes || offset + bytes > header.row_bytes) return false;
    row_bytes += bytes;
    for (std::size_t at = header.rows_at + offset; at < data.size(); at += header.row_bytes) {
      if (!is_valid_track(&data[at], kind, header.rotations)) return false;
    }
  }
  return row_bytes == header.row_bytes;
}

}  // namespace

std::optional<ClipKeys> validate_rows(const schema::Clip& clip, ChannelLayout layout) {
  const auto intervals = array<BlockEntry>(clip.blocks());
  const auto data = array<std::byte>(clip.data());
  const TrackLayout tracks(layout);
  if (data.size() < sizeof(RowsHeader) + tracks.count * sizeof(TrackPlace) ||
      reinterpret_cast<std::uintptr_t>(data.data()) % alignof(RowsHeader) != 0) {
    return std::nullopt;
  }
  const auto& header = *reinterpret_cast<const RowsHeader*>(data.data());
  const bool valid =
      header.rotations <= RotationFormat::float32 && header.rows_at % track_alignment == 0 &&
      header.row_count <= max_rows &&
      header.rows_at + std::uint64_t{header.row_bytes} * header.row_count == data.size() &&
      are_valid_intervals(intervals, clip.duration(), header.row_count) &&
      are_valid_tracks(data, header, tracks);
  if (!valid) return std::nullopt;
  return ClipKeys{intervals.data(), data.data(), intervals.size()};
}

}  // namespace animkiln::detail
