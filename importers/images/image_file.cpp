#include "importers/images/image_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <memory>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_MAX_DIMENSIONS 16384
#include <stb_image.h>

namespace animkiln::importers {
namespace {

struct ImageFormat {
  std::string_view media_type;
  std::string_view magic;
  std::size_t magic_at = 0;
  bool is_checked = true;  ///< Whether stb_image decodes it.
};

// TGA has no magic, so it comes last.
constexpr ImageFormat image_formats[] = {{"image/png", "\x89PNG"},
                                         {"image/jpeg", "\xFF\xD8"},
                                         {"image/gif", "GIF8"},
                                         {"image/bmp", "BM"},
                                         {"image/vnd.adobe.photoshop", "8BPS"},
                                         {"image/vnd.radiance", "#?R"},
                                         {"image/webp", "WEBP", 8, false},
                                         {"image/ktx2", "\xABKTX 20", 0, false},
                                         {"image/vnd-ms.dds", "DDS ", 0, false},
                                         {"image/tiff", "II*", 0, false},
                                         {"image/x-tga", ""}};

ImageDesc checked_image(const std::string& bytes) {
  const ImageFormat& format = *std::ranges::find_if(image_formats, [&](const ImageFormat& each) {
    return std::string_view(bytes)
        .substr(std::min(each.magic_at, bytes.size()))
        .starts_with(each.magic);
  });
  if (format.is_checked) {
    int width = 0, height = 0, channels = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                              static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX)),
                              &width, &height, &channels, 1),
        stbi_image_free);
    if (pixels == nullptr) {
      refuse("bad-image", {}, "it is damaged, over 16,384 pixels across, or of no known format",
             "Save it again as a PNG or a JPEG.");
    }
  }
  const auto* first = reinterpret_cast<const std::byte*>(bytes.data());
  return {std::string(format.media_type), {first, first + bytes.size()}};
}

}  // namespace

std::optional<ImageDesc> load_image(const std::string& name,
                                    const std::function<std::string()>& read, const Place& place,
                                    Diagnostics& diagnostics) {
  try {
    return checked_image(read());
  } catch (const Refusal& refusal) {
    diagnostics.warning(
        "bad-image", place,
        fmt::format("the image \"{}\" is left out: {}", name, refusal.diagnostic.message),
        refusal.diagnostic.advice);
    return std::nullopt;
  }
}

std::pair<std::string, bool> ImageNames::name(const std::string& identity,
                                              const std::string& wanted) {
  const auto [entry, is_new] = names_.try_emplace(identity, wanted);
  while (is_new && ++uses_[entry->second] > 1)
    entry->second = fmt::format("{}#{}", wanted, ++uses_["#" + wanted] + 1);
  return {entry->second, is_new};
}

std::string file_name_of(std::string_view path) {
  return std::string(path.substr(path.find_last_of("/\\") + 1));
}

}  // namespace animkiln::importers
