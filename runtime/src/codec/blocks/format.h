#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

// The `blocks` codec. A clip stores each channel as its difference from the rest pose, 0 by
// default. A rotation is rest * normalize(p, (1 + h - |p|^2) / 2), with p in its x, y and z
// channels and h in its w channel. While h is 0 that is the stereographic projection, which fails
// only near a full turn.
//
// A block is one part or more, each of 255 channels at most, without any alignment:
//   PartHeader
//   u16 channel[]   the linear stream's, each spline stream's, then the constants'
//   each stream that has channels:  u16 0, KnotFormat[n], KnotBase[n], then a row of bits a knot
//   f32 constant[]
// The decoder reads up to 64 bytes past all this, which a bundle allows for.
namespace animkiln::detail {

/// A stream's segments evenly divide its block.
enum Stream : std::size_t {
  linear_stream,
  arch_stream,  ///< Adds knot * 4u(1 - u), within each segment, to the first linear channels.
  /// A uniform cubic B-spline. Its first `trends` channels are the last linear ones, and add to
  /// them.
  coarse_spline_stream,
  fine_spline_stream,
  stream_count,
};

/// How many knots shape one sample.
inline constexpr std::array<std::size_t, stream_count> stream_order = {2, 1, 4, 4};

inline constexpr std::size_t max_part_channels = 255;
inline constexpr unsigned max_knot_bits = 22;
/// What a constant or a streamed channel costs, apart from its knots.
inline constexpr std::size_t channel_header_bytes = 6;

struct StreamHeader {
  std::uint8_t channels = 0;
  std::uint8_t segments = 0;
  std::uint16_t row_bytes = 0;

  std::size_t knots(Stream stream) const { return segments + stream_order[stream] - 1; }
  std::size_t bytes(Stream stream) const {
    return channels == 0 ? 0 : 2 + 4 * std::size_t{channels} + knots(stream) * row_bytes;
  }
};

struct PartHeader {
  std::array<StreamHeader, stream_count> streams;
  std::uint8_t constants = 0;
  std::uint8_t trends = 0;
  std::uint16_t more_parts = 0;

  std::size_t channels() const {
    return std::size_t{constants} + streams[linear_stream].channels +
           streams[fine_spline_stream].channels + streams[coarse_spline_stream].channels - trends;
  }
};
static_assert(sizeof(PartHeader) == 20);

/// A knot's value is (its field + base) * step. A row's fields come in fours, and each four counts
/// its bits from the byte that it starts in. The low 7 bits of a format say where its field ends,
/// and the rest are the step, as a float's exponent and first three digits.
struct KnotFormat {
  static constexpr unsigned end_mask = 0x7f;
  static constexpr unsigned step_mask = 0xff80;
  static constexpr unsigned step_shift = 13;
  static constexpr std::uint32_t smallest_step = (127U - 40) << 23;  ///< The bits of 2^-40.

  std::uint16_t bits = 0;

  unsigned end() const { return bits & end_mask; }
  /// Where the field after this one starts, given that one's place in the row.
  unsigned next_start(std::size_t next) const { return next % 4 == 0 ? end() % 8 : end(); }
  float step() const {
    return std::bit_cast<float>(((bits & step_mask) << step_shift) + smallest_step);
  }
};

/// A signed number of 14 bits, over two bits that multiply it by a power of 16.
struct KnotBase {
  std::int16_t bits = 0;

  int value() const { return (bits >> 2) * (1 << 4 * (bits & 3)); }
};

/// The weights of the knots that shape the point `u`, from 0 to 1, of a segment.
template <std::size_t Order>
constexpr std::array<float, Order> knot_weights(float u) {
  const float v = 1 - u;
  if constexpr (Order == 1) {
    return {4 * u * v};
  } else if constexpr (Order == 2) {
    return {v, u};
  } else {
    constexpr float sixth = 1.0F / 6;
    return {v * v * v * sixth, (u * 0.5F - 1) * u * u + 4 * sixth,
            (v * 0.5F - 1) * v * v + 4 * sixth, u * u * u * sixth};
  }
}

template <class T>
T read_unaligned(const std::byte* bytes, std::size_t index = 0) {
  T value;
  std::memcpy(&value, bytes + index * sizeof(T), sizeof(T));
  return value;
}

}  // namespace animkiln::detail
