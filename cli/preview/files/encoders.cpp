#include "cli/preview/files/encoders.h"

#include <cgif.h>
#include <stb_image_write.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

#include "cli/preview/files/palette.h"
#include "cli/shell/failure.h"

namespace animkiln::preview {
namespace {

static_assert(sizeof(Rgb) == 3, "the libraries take pixels as rows of bytes");

void check(bool succeeded, const char* format) {
  if (!succeeded) cli::fail(std::string("cannot encode the ") + format + "; try a smaller --size");
}

/// In a format's own ticks. Rounding where each frame starts keeps the whole length right.
int length_of(int frame, const Animation& animation, double ticks_a_second) {
  const auto start = [&](int of) { return std::lround(of * ticks_a_second / animation.rate); };
  return static_cast<int>(start(frame + 1) - start(frame));
}

struct Box {
  int left, top, right, bottom;
};

/// Never empty. It starts on WebP's grid of blocks, so what stands still is encoded alike each
/// time.
Box changed_box(const Image& before, const Image& after) {
  constexpr int block = 16;
  Box box{after.width(), after.height(), 0, 0};
  for (int y = 0; y < after.height(); ++y) {
    for (int x = 0; x < after.width(); ++x) {
      if (before.at(x, y) == after.at(x, y)) continue;
      box = {std::min(box.left, x), std::min(box.top, y), std::max(box.right, x + 1), y + 1};
    }
  }
  if (box.right == 0) return {0, 0, 1, 1};
  return {box.left / block * block, box.top / block * block, box.right, box.bottom};
}

std::string png_of(int width, int height, int channels, const void* pixels) {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  check(stbi_write_png_to_func(append, &bytes, width, height, channels, pixels, 0) != 0, "PNG");
  return bytes;
}

}  // namespace

std::string encode_png(const Image& image) {
  return png_of(image.width(), image.height(), 3, image.pixels().data());
}

std::string encode_png(const Bitmap& bitmap) {
  const auto& [width, height, texels] = bitmap.levels().front();
  return png_of(width, height, 4, texels.data());
}

std::string encode_gif(const Animation& animation, std::span<const Image> samples) {
  Palette palette(samples, 255);  // The last index stands for "as in the frame before".
  std::vector<Rgb> colors = palette.colors();
  std::string bytes;
  CGIF_Config config{};
  config.pGlobalPalette = &colors.front().r;
  config.numGlobalPaletteEntries = static_cast<std::uint16_t>(colors.size());
  config.attrFlags = CGIF_ATTR_IS_ANIMATED;
  config.width = static_cast<std::uint16_t>(animation.size.width);
  config.height = static_cast<std::uint16_t>(animation.size.height);
  config.pContext = &bytes;
  config.pWriteFn = [](void* to, const std::uint8_t* data, std::size_t size) {
    static_cast<std::string*>(to)->append(data, data + size);
    return 0;
  };
  std::unique_ptr<CGIF, decltype(&cgif_close)> gif(cgif_newgif(&config), cgif_close);
  check(gif != nullptr, "GIF");

  std::vector<std::uint8_t> indices(animation.size.width * animation.size.height);
  for (int number = 0; number < animation.frame_count; ++number) {
    const Image image = animation.frame(number);
    std::transform(image.pixels().begin(), image.pixels().end(), indices.begin(),
                   [&](Rgb pixel) { return palette.nearest(pixel); });
    CGIF_FrameConfig frame{};
    frame.pImageData = indices.data();
    frame.genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW;
    frame.delay = static_cast<std::uint16_t>(length_of(number, animation, 100));
    check(cgif_addframe(gif.get(), &frame) == CGIF_OK, "GIF");
  }
  check(cgif_close(gif.release()) == CGIF_OK, "GIF");
  return bytes;
}

// libwebp's own animation encoder skips whatever changed little since the last frame, and so leaves
// a ghost of each slow fade. Here a frame is the whole box round all that changed.
std::string encode_webp(const Animation& animation, int quality) {
  const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxNew(), WebPMuxDelete);
  const WebPMuxAnimParams forever{};
  check(WebPMuxSetAnimationParams(mux.get(), &forever) == WEBP_MUX_OK, "WebP");

  std::optional<Image> previous;
  for (int number = 0; number < animation.frame_count; ++number) {
    Image image = animation.frame(number);
    const Box box =
        previous ? changed_box(*previous, image) : Box{0, 0, image.width(), image.height()};
    const std::uint8_t* corner = &image.at(box.left, box.top).r;
    const int width = box.right - box.left, height = box.bottom - box.top,
              stride = 3 * image.width();
    std::uint8_t* still = nullptr;
    const std::size_t size =
        quality == 100
            ? WebPEncodeLosslessRGB(corner, width, height, stride, &still)
            : WebPEncodeRGB(corner, width, height, stride, static_cast<float>(quality), &still);
    const WebPMuxFrameInfo frame{
        {still, size}, box.left, box.top, length_of(number, animation, 1000), WEBP_CHUNK_ANMF};
    const bool added = size > 0 && WebPMuxPushFrame(mux.get(), &frame, 1) == WEBP_MUX_OK;
    WebPFree(still);
    check(added, "WebP");
    previous = std::move(image);
  }
  WebPData data{};
  check(WebPMuxAssemble(mux.get(), &data) == WEBP_MUX_OK, "WebP");
  std::string bytes(data.bytes, data.bytes + data.size);
  WebPDataClear(&data);
  return bytes;
}

}  // namespace animkiln::preview
