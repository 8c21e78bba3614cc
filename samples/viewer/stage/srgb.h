#pragma once

#include <animkiln/math.h>

#include <cstdint>

namespace animkiln::preview {

/// A pixel, in sRGB.
struct Rgb {
  std::uint8_t r = 0, g = 0, b = 0;
  bool operator==(const Rgb&) const = default;
};

/// Clamps, and ignores alpha.
Rgb to_srgb(Color linear);

}  // namespace animkiln::preview
