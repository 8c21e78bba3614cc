#include "tests/cli/pictures.h"

#include <doctest/doctest.h>
#include <stb_image.h>
#include <webp/demux.h>

#include <algorithm>

namespace animkiln::test {
namespace {

Image from_rgba(const std::uint8_t* bytes, preview::Size size) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x, bytes += 4)
      image.at(x, y) = {bytes[0], bytes[1], bytes[2]};
  }
  return image;
}

Movie read_webp(const WebPData& data) {
  WebPAnimDecoder* decoder = WebPAnimDecoderNew(&data, nullptr);
  WebPAnimInfo info{};
  REQUIRE(WebPAnimDecoderGetInfo(decoder, &info) != 0);
  Movie movie;
  for (std::uint8_t* pixels = nullptr;
       WebPAnimDecoderGetNext(decoder, &pixels, &movie.milliseconds) != 0;) {
    movie.frames.push_back(from_rgba(
        pixels, {static_cast<int>(info.canvas_width), static_cast<int>(info.canvas_height)}));
  }
  WebPAnimDecoderDelete(decoder);
  return movie;
}

}  // namespace

Movie read_movie(const std::string& path) {
  const std::string file = read_file(path);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(file.data());
  if (path.ends_with(".webp")) return read_webp({bytes, file.size()});

  const int length = static_cast<int>(file.size());
  int width = 0, height = 0, count = 1, channels = 0;
  int* delays = nullptr;
  stbi_uc* pixels =
      path.ends_with(".gif")
          ? stbi_load_gif_from_memory(bytes, length, &delays, &width, &height, &count, &channels, 4)
          : stbi_load_from_memory(bytes, length, &width, &height, &channels, 4);
  REQUIRE(pixels != nullptr);
  Movie movie;
  for (int i = 0; i < count; ++i) {
    movie.frames.push_back(from_rgba(pixels + i * width * height * 4, {width, height}));
    if (delays != nullptr) movie.milliseconds += delays[i];
  }
  stbi_image_free(pixels);
  stbi_image_free(delays);
  return movie;
}

Region find_pixels(const Image& image, const std::function<bool(Rgb)>& test) {
  Region region;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (!test(image.at(x, y))) continue;
      const Vec2 at{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
      region.center = lerp(region.center, at, 1 / static_cast<float>(++region.count));
      region.low = {std::min(region.low.x, at.x), std::min(region.low.y, at.y)};
      region.high = {std::max(region.high.x, at.x), std::max(region.high.y, at.y)};
    }
  }
  return region;
}

int count_differences(const Image& a, const Image& b) {
  int count = 0;
  for (std::size_t i = 0; i < a.pixels().size(); ++i) {
    const Rgb p = a.pixels()[i], q = b.pixels()[i];
    if (std::abs(p.r - q.r) + std::abs(p.g - q.g) + std::abs(p.b - q.b) > 60) ++count;
  }
  return count;
}

void Studio::bake(std::string definitions, const std::string& options) const {
  if (const std::size_t at = definitions.find("HERO"); at != std::string::npos) {
    definitions.replace(at, 4,
                        R"("include": [")" + source_path("samples/assets/hero.json") + "\"]");
  }
  write("game.json", definitions);
  const Run baked =
      run_shell("animkiln bake game.json -o game.akb --tolerance-mm 1 " + options, path());
  REQUIRE_MESSAGE(baked.status == 0, baked.err);
}

Run Studio::run(const std::string& command, const std::string& arguments) const {
  return run_shell("animkiln " + command + " game.akb " + arguments, path());
}

std::string Studio::preview(const std::string& arguments, const std::string& output) const {
  const Run drawn = run("preview", arguments + " -o " + output);
  REQUIRE_MESSAGE(drawn.status == 0, drawn.err);
  return path(output);
}

Image Studio::still(const std::string& arguments) const {
  return read_movie(preview(arguments + " --duration 0.01 --quality 100", "still.webp"))
      .frames.at(0);
}

}  // namespace animkiln::test
