#include "cli/preview/raster/image.h"

#include <algorithm>

namespace animkiln::preview {

Image::Image(Size size, Rgb color) : size_(size), pixels_(size.width * size.height, color) {}

void Image::fill(int x, int y, Size size, Rgb color) {
  for (int row = std::max(y, 0); row < std::min(y + size.height, height()); ++row) {
    for (int column = std::max(x, 0); column < std::min(x + size.width, width()); ++column) {
      at(column, row) = color;
    }
  }
}

void Image::paste(int x, int y, const Image& other) {
  for (int row = 0; row < other.height(); ++row) {
    for (int column = 0; column < other.width(); ++column) {
      fill(x + column, y + row, {1, 1}, other.at(column, row));
    }
  }
}

}  // namespace animkiln::preview
