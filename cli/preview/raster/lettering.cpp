#include "cli/preview/raster/lettering.h"

#include <pango/pangoft2.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace animkiln::preview {
namespace {

constexpr std::size_t longest_text = 200;
constexpr int font_size = 11, ascent = 10;

using Layout = std::unique_ptr<PangoLayout, void (*)(void*)>;

Layout lay_out(std::string_view text, int scale) {
  static PangoContext* const context = pango_font_map_create_context(pango_ft2_font_map_new());
  Layout layout(pango_layout_new(context), g_object_unref);
  PangoFontDescription* font = pango_font_description_from_string("sans");
  pango_font_description_set_absolute_size(font, font_size * scale * PANGO_SCALE);
  pango_layout_set_font_description(layout.get(), font);
  pango_font_description_free(font);
  pango_layout_set_single_paragraph_mode(layout.get(), TRUE);
  char* valid = g_utf8_make_valid(text.empty() ? "" : text.data(),
                                  static_cast<gssize>(std::min(text.size(), longest_text)));
  pango_layout_set_text(layout.get(), valid, -1);
  g_free(valid);
  return layout;
}

}  // namespace

void write_text(Image& image, int x, int y, std::string_view text, Rgb color, int scale) {
  const Layout layout = lay_out(text, scale);
  int width = 0, height = 0;
  pango_layout_get_pixel_size(layout.get(), &width, &height);
  if (width == 0) return;
  std::vector<unsigned char> ink(static_cast<std::size_t>(width) * height);
  FT_Bitmap bitmap{.rows = static_cast<unsigned>(height),
                   .width = static_cast<unsigned>(width),
                   .pitch = width,
                   .buffer = ink.data(),
                   .num_grays = 256,
                   .pixel_mode = FT_PIXEL_MODE_GRAY};
  pango_ft2_render_layout(&bitmap, layout.get(), 0, 0);

  // Fonts differ in height, so lines are placed by their baselines.
  const int top = y + ascent * scale - pango_layout_get_baseline(layout.get()) / PANGO_SCALE;
  for (int row = std::max(-top, 0); row < std::min(height, image.height() - top); ++row) {
    for (int column = std::max(-x, 0); column < std::min(width, image.width() - x); ++column) {
      const auto mixed = [share = ink[row * width + column]](int under, int over) {
        return static_cast<std::uint8_t>(under + (over - under) * share / 255);
      };
      Rgb& pixel = image.at(x + column, top + row);
      pixel = {mixed(pixel.r, color.r), mixed(pixel.g, color.g), mixed(pixel.b, color.b)};
    }
  }
}

int text_width(std::string_view text, int scale) {
  int width = 0;
  pango_layout_get_pixel_size(lay_out(text, scale).get(), &width, nullptr);
  return width;
}

}  // namespace animkiln::preview
