#pragma once

#include <vector>

#include "samples/viewer/stage/camera.h"
#include "samples/viewer/stage/srgb.h"

namespace animkiln::preview {

/// Rows run from the top. Whatever is drawn outside it is cut off.
class Image {
 public:
  explicit Image(Size size, Rgb color = {});

  int width() const { return size_.width; }
  int height() const { return size_.height; }
  Rgb& at(int x, int y) { return pixels_[y * size_.width + x]; }
  Rgb at(int x, int y) const { return pixels_[y * size_.width + x]; }
  const std::vector<Rgb>& pixels() const { return pixels_; }

  void fill(int x, int y, Size size, Rgb color);
  void paste(int x, int y, const Image& other);

 private:
  Size size_;
  std::vector<Rgb> pixels_;
};

}  // namespace animkiln::preview
