#pragma once

#include <animkiln/math.h>

#include <cstdint>

namespace animkiln::test {

/// Random numbers that are the same on every platform.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed * 0x9E3779B97F4A7C15U + 1) {}

  std::uint32_t below(std::uint32_t count) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>((state_ >> 32) * count >> 32);
  }
  double between(double low, double high) {
    return low + (high - low) * below(1 << 24) / (1 << 24);
  }
  float real(float size) { return static_cast<float>(between(-size, size)); }
  Vec3 vec3(float size) { return {real(size), real(size), real(size)}; }

 private:
  std::uint64_t state_;
};

}  // namespace animkiln::test
