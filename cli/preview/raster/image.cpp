#include "cli/preview/raster/image.h"

#include <stb_easy_font.h>

#include <algorithm>
#include <array>
#include <string>

namespace animkiln::preview {
namespace {

constexpr std::size_t longest_text = 200;

/// The font holds printable ASCII, and reads outside its table for anything else.
std::string in_font(std::string_view text) {
  std::string kept;
  for (const char letter : text.substr(0, longest_text)) {
    const bool continues_character = (letter & 0xc0) == 0x80;
    if (!continues_character) kept += letter >= ' ' && letter <= '~' ? letter : '?';
  }
  return kept;
}

}  // namespace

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

void Image::write(int x, int y, std::string_view text, Rgb color, int scale) {
  struct Corner {
    float x, y, z;
    std::uint32_t color;
  };
  std::string letters = in_font(text);
  constexpr std::size_t most_strokes = 16;
  std::vector<std::array<Corner, 4>> strokes(letters.size() * most_strokes);
  strokes.resize(stb_easy_font_print(0, 0, letters.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(strokes[0]))));
  const auto scaled = [scale](float length) { return static_cast<int>(length) * scale; };
  for (const auto& stroke : strokes) {
    const Corner from = stroke[0], to = stroke[2];
    fill(x + scaled(from.x), y + scaled(from.y), {scaled(to.x - from.x), scaled(to.y - from.y)},
         color);
  }
}

int text_width(std::string_view text) { return stb_easy_font_width(in_font(text).data()); }

}  // namespace animkiln::preview
