#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/src/simd/channels.h"

// The `rows` codec, which users know as "fast". A row is a pose that needs no decoding, and a
// sample lies on the line between two rows. As in any codec, it holds differences from the rest
// pose; a rotation is a whole quaternion, within `largest_row_turn` of the row before.
//
// A track is one part of an octet of joints, component after component, or an octet of morph
// weights. The clip's `data` holds:
//   RowsHeader
//   TrackPlace[]   a rotation, a position and a scale for each octet of joints; then the morphs'
//   the tracks that never change
//   the rows, from `rows_at`: each has the other tracks in order, without gaps
// Each of the clip's `blocks` is an interval of evenly spaced rows. Its `offset` is its first row,
// and its `inverse_duration` its rows a second.
namespace animkiln::detail {

enum class RotationFormat : std::uint32_t { int16, float32 };

/// Where a joint's component lies in a track of 16-bit rotations: x and y of four joints, then of
/// the other four, and the same for z and w. So interleaving two rows sorts the components out.
constexpr std::size_t int16_place(std::size_t lane, std::size_t component) {
  return component / 2 * 16 + lane / 4 * 8 + component % 2 * 4 + lane % 4;
}

/// A 16-bit rotation's value for 1.
inline constexpr float int16_unit = 32767;

struct RowsHeader {
  std::uint32_t rows_at = 0;  ///< A multiple of `track_alignment`, as is each track's offset.
  std::uint32_t row_bytes = 0;
  std::uint32_t row_count = 0;
  RotationFormat rotations{};
};

/// In radians. Up to here, a short series brings a sample back to unit length.
inline constexpr double largest_row_turn = 0.8;

inline constexpr std::size_t track_alignment = 32;
inline constexpr std::size_t max_rows = std::size_t{1} << 30;

/// Where a track lies in each row or, if it never changes, in `data`.
struct TrackPlace {
  std::uint32_t bits = 0;

  static TrackPlace constant(std::size_t offset) { return {static_cast<std::uint32_t>(offset)}; }
  static TrackPlace in_row(std::size_t offset) { return {static_cast<std::uint32_t>(offset + 1)}; }
  bool varies() const { return (bits & 1) != 0; }
  std::size_t offset() const { return bits & ~1U; }
};

enum class TrackKind : std::uint8_t { rotation, position, scale, morphs };

/// The order of a skeleton's tracks.
struct TrackLayout {
  explicit constexpr TrackLayout(ChannelLayout layout)
      : first_morphs(3 * octets(layout.joints)), count(first_morphs + octets(layout.morphs)) {}

  static constexpr std::size_t octets(std::size_t items) {
    return (items + octet_joints - 1) / octet_joints;
  }
  static constexpr std::size_t of_joint(std::size_t joint, TrackKind kind) {
    return joint / octet_joints * 3 + static_cast<std::size_t>(kind);
  }
  constexpr std::size_t of_morph(std::size_t morph) const {
    return first_morphs + morph / octet_joints;
  }
  constexpr TrackKind kind(std::size_t track) const {
    return track < first_morphs ? static_cast<TrackKind>(track % 3) : TrackKind::morphs;
  }

  std::size_t first_morphs;
  std::size_t count;
};

constexpr std::size_t track_values(TrackKind kind) {
  return octet_joints * (kind == TrackKind::rotation ? 4 : kind == TrackKind::morphs ? 1 : 3);
}

constexpr bool holds_floats(TrackKind kind, RotationFormat rotations) {
  return kind != TrackKind::rotation || rotations == RotationFormat::float32;
}

constexpr std::size_t track_bytes(TrackKind kind, RotationFormat rotations) {
  return track_values(kind) * (holds_floats(kind, rotations) ? 4 : 2);
}

}  // namespace animkiln::detail
