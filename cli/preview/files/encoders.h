#pragma once

#include <functional>
#include <span>
#include <string>

#include "cli/preview/raster/image.h"
#include "samples/viewer/stage/bitmap.h"

// Each gives the bytes of a file. Animations loop, and ask for their frames in order, one by one.
namespace animkiln::preview {

struct Animation {
  Size size;
  int frame_count = 1;
  double rate = 30;  ///< Frames a second.
  std::function<Image(int frame)> frame;
};

/// Browsers slow down a GIF that goes faster.
inline constexpr double max_gif_rate = 50;
/// Browsers show a WebP frame of 10 ms or less for 100 ms. Up to this rate, each lasts 11 or more.
inline constexpr double max_webp_rate = 1000.0 / 11;

std::string encode_png(const Image& image);
std::string encode_png(const Bitmap& bitmap);
/// All frames share one palette, chosen for `samples`, so that nothing flickers.
std::string encode_gif(const Animation& animation, std::span<const Image> samples);
/// `quality` runs from 1 to 100, which loses nothing.
std::string encode_webp(const Animation& animation, int quality);

}  // namespace animkiln::preview
