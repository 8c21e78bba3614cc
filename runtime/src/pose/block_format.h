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
// A block is, without any alignment:
//   BlockHeader
//   constants:    u16 channel[n], f32 value[n]
//   each stream:  u16 channel[n], u16 format[n], i16 base[n], then a row of bits for each knot
namespace animkiln::detail {

/// A stream's segments evenly divide its block.
enum Stream : std::size_t {
  linear_stream,
  fine_spline_stream,  ///< Uniform cubic B-splines, as is the next.
  coarse_spline_stream,
  arch_stream,  ///< Adds knot * 4u(1 - u) within each segment, to bend a linear channel.
  stream_count,
};

/// How many knots shape one moment.
inline constexpr std::array<std::size_t, stream_count> stream_order = {2, 4, 4, 1};

inline constexpr std::size_t max_segments = 255;
inline constexpr unsigned max_knot_bits = 22;
/// The decoder may read this far past the end of a block.
inline constexpr std::size_t block_over_read = 48;
/// What a constant or a streamed channel costs, apart from its knots.
inline constexpr std::size_t channel_header_bytes = 6;

struct StreamHeader {
  std::uint16_t channels = 0;
  std::uint16_t row_bytes_low = 0;
  std::uint8_t row_bytes_high = 0;
  std::uint8_t segments = 0;

  std::size_t row_bytes() const { return row_bytes_low | std::size_t{row_bytes_high} << 16; }
  std::size_t bytes(Stream stream) const {
    return channels * channel_header_bytes + (segments + stream_order[stream] - 1) * row_bytes();
  }
};

struct BlockHeader {
  std::uint16_t constants = 0;
  std::array<StreamHeader, stream_count> streams;
};
static_assert(sizeof(BlockHeader) == 26);

/// A knot's value is (its bits + base * 16^base_scale) * step. From the low end, the format holds
/// the width (5 bits), the base's scale (2) and the step (9: a float's exponent and three digits).
struct KnotFormat {
  static constexpr unsigned width_mask = 0x1f;
  static constexpr unsigned base_shift_mask = 0x60;
  static constexpr unsigned step_mask = 0xff80;
  static constexpr unsigned step_shift = 13;
  static constexpr std::uint32_t smallest_step = (127U - 40) << 23;  ///< The bits of 2^-40.

  std::uint16_t bits = 0;

  unsigned width() const { return bits & width_mask; }
  unsigned base_shift() const { return (bits & base_shift_mask) >> 3; }
  float step() const {
    return std::bit_cast<float>(((bits & step_mask) << step_shift) + smallest_step);
  }
};

/// The weights of the knots that shape the moment `u`, from 0 to 1, of a segment.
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
