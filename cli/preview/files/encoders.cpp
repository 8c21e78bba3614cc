#include "cli/preview/files/encoders.h"

#include <cgif.h>
#include <stb_image_write.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "cli/preview/files/palette.h"
#include "cli/shell/failure.h"

namespace animkiln::preview {
namespace {

static_assert(sizeof(Rgb) == 3, "the libraries take pixels as rows of bytes");

void check(bool succeeded, const char* format) {
  if (!succeeded) cli::fail(std::string("cannot encode the ") + format + "; try a smaller --size");
}

/// When a frame starts, in a format's own ticks. Rounding each start keeps the whole length right.
int start_of(int frame, const Animation& animation, double ticks_a_second) {
  return static_cast<int>(std::lround(frame * ticks_a_second / animation.rate));
}

}  // namespace

std::string encode_png(const Image& image) {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  check(stbi_write_png_to_func(append, &bytes, image.width(), image.height(), 3,
                               image.pixels().data(), 0) != 0,
        "PNG");
  return bytes;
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
    frame.delay = static_cast<std::uint16_t>(start_of(number + 1, animation, 100) -
                                             start_of(number, animation, 100));
    check(cgif_addframe(gif.get(), &frame) == CGIF_OK, "GIF");
  }
  check(cgif_close(gif.release()) == CGIF_OK, "GIF");
  return bytes;
}

std::string encode_webp(const Animation& animation, int quality) {
  const auto [width, height] = animation.size;
  WebPAnimEncoderOptions options;
  WebPConfig config;
  check(WebPAnimEncoderOptionsInit(&options) != 0 && WebPConfigInit(&config) != 0, "WebP");
  options.kmax = 0;  // Key frames serve seeking, and would each be encoded twice.
  config.lossless = quality == 100 ? 1 : 0;
  config.quality = config.lossless != 0 ? 25 : static_cast<float>(quality);
  config.method = 3;
  const std::unique_ptr<WebPAnimEncoder, decltype(&WebPAnimEncoderDelete)> encoder(
      WebPAnimEncoderNew(width, height, &options), WebPAnimEncoderDelete);
  check(encoder != nullptr, "WebP");

  for (int number = 0; number < animation.frame_count; ++number) {
    const Image image = animation.frame(number);
    WebPPicture picture;
    check(WebPPictureInit(&picture) != 0, "WebP");
    picture.use_argb = 1;
    picture.width = width;
    picture.height = height;
    const bool added = WebPPictureImportRGB(&picture, &image.pixels().front().r, 3 * width) != 0 &&
                       WebPAnimEncoderAdd(encoder.get(), &picture,
                                          start_of(number, animation, 1000), &config) != 0;
    WebPPictureFree(&picture);
    check(added, "WebP");
  }
  const int end = start_of(animation.frame_count, animation, 1000);
  WebPData data{};
  check(WebPAnimEncoderAdd(encoder.get(), nullptr, end, nullptr) != 0 &&
            WebPAnimEncoderAssemble(encoder.get(), &data) != 0,
        "WebP");
  std::string bytes(data.bytes, data.bytes + data.size);
  WebPDataClear(&data);
  return bytes;
}

}  // namespace animkiln::preview
