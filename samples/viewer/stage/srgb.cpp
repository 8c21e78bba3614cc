#include "srgb.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace animkiln::preview {
namespace {

constexpr int levels = 8192;

const std::array<std::uint8_t, levels + 1> srgb_table = [] {
  std::array<std::uint8_t, levels + 1> table{};
  for (int level = 0; level <= levels; ++level) {
    const double linear = static_cast<double>(level) / levels;
    const double curved =
        linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
    table[level] = static_cast<std::uint8_t>(std::lround(255 * curved));
  }
  return table;
}();

std::uint8_t encode(float linear) {
  return linear > 0 ? srgb_table[static_cast<int>(std::min(linear, 1.0F) * levels)] : 0;
}

}  // namespace

Rgb to_srgb(Color linear) { return {encode(linear.r), encode(linear.g), encode(linear.b)}; }

}  // namespace animkiln::preview
