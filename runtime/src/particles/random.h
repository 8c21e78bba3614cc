#pragma once

#include <cstdint>

// Every random value of a particle is a function of its 32-bit key, so none needs storing.
namespace animkiln::detail {

/// Chris Wellons's "lowbias32" constants. The instance kernel repeats `scramble` in SIMD.
inline constexpr std::uint32_t scramble_first = 0x7feb352dU;
inline constexpr std::uint32_t scramble_second = 0x846ca68bU;

constexpr std::uint32_t scramble(std::uint32_t x) {
  x = (x ^ (x >> 16)) * scramble_first;
  x = (x ^ (x >> 15)) * scramble_second;
  return x ^ (x >> 16);
}

/// What a word drawn from a key is for. The key's own halves give the lifetime and the size.
enum class Draw : std::uint32_t { look = 1, speed, offspring, shape };

constexpr std::uint32_t salt(Draw what, std::uint32_t index = 0) {
  return (static_cast<std::uint32_t>(what) + index) * 0x9e3779b9U;
}

constexpr std::uint32_t draw(std::uint32_t key, Draw what, std::uint32_t index = 0) {
  return scramble(key + salt(what, index));
}

/// The key of the `n`th particle of a stream.
constexpr std::uint32_t particle_key(std::uint32_t stream, std::uint64_t n) {
  return scramble(stream + static_cast<std::uint32_t>(n));
}

/// From 0 up to 1.
constexpr float unit(std::uint32_t word) { return static_cast<float>(word >> 8) / (1 << 24); }

/// Turns half of a word into a number from 0 up to 1.
inline constexpr float half_word_scale = 1.0F / 65536;

}  // namespace animkiln::detail
