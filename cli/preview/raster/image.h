#pragma once

#include <string_view>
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
  /// One line, from its top left corner. What the font lacks shows as `?`.
  void write(int x, int y, std::string_view text, Rgb color, int scale = 1);

 private:
  Size size_;
  std::vector<Rgb> pixels_;
};

/// At a scale of 1, in pixels.
inline constexpr int line_height = 12;
int text_width(std::string_view text);

}  // namespace animkiln::preview
