#pragma once

#include <string_view>

#include "cli/preview/raster/image.h"

// One line of text, in any script that a font on the machine covers.
namespace animkiln::preview {

/// At a scale of 1, in pixels.
inline constexpr int line_height = 13;

/// From its top left corner.
void write_text(Image& image, int x, int y, std::string_view text, Rgb color, int scale = 1);
int text_width(std::string_view text, int scale = 1);

}  // namespace animkiln::preview
