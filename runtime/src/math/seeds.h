#pragma once

#include <cstdint>

namespace animkiln::detail {

/// A stream of random values that is the same on every platform: SplitMix64.
class SeededRandom {
 public:
  explicit constexpr SeededRandom(std::uint64_t seed) : state_(seed) {}

  constexpr std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
  }

  constexpr bool coin() { return bits() >> 63 != 0; }
  /// From -1 up to 1.
  constexpr float signed_unit() { return static_cast<float>(bits() >> 40) / (1 << 23) - 1; }

 private:
  std::uint64_t state_;
};

/// A seed of its own for each `index`.
constexpr std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t index) {
  return SeededRandom(SeededRandom(seed).bits() + index).bits();
}

}  // namespace animkiln::detail
