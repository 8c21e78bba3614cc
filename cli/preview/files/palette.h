#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cli/preview/raster/image.h"

namespace animkiln::preview {

/// The few colours that stand best for those of some pictures.
class Palette {
 public:
  /// `limit` is 256 at most.
  Palette(std::span<const Image> pictures, std::size_t limit);

  const std::vector<Rgb>& colors() const { return colors_; }
  std::uint8_t nearest(Rgb color);

 private:
  std::vector<Rgb> colors_;
  std::vector<std::int16_t> known_;  ///< The answer for each small cube of colours, or -1.
};

}  // namespace animkiln::preview
