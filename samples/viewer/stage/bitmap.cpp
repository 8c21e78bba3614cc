#include "bitmap.h"

#include <animkiln/bundle.h>
#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <cstring>

namespace animkiln::preview {
namespace {

const std::array<float, 256> linear_of_srgb = [] {
  std::array<float, 256> table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    const float value = static_cast<float>(i) / 255;
    table[i] = value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
  }
  return table;
}();

Bitmap::Level halved(const Bitmap::Level& whole) {
  Bitmap::Level half{std::max(whole.width / 2, 1), std::max(whole.height / 2, 1)};
  for (int y = 0; y < half.height; ++y) {
    for (int x = 0; x < half.width; ++x) {
      auto& texel = half.texels.emplace_back();
      for (std::size_t channel = 0; channel < 4; ++channel) {
        int sum = 2;
        for (const int row : {2 * y, std::min(2 * y + 1, whole.height - 1)}) {
          for (const int column : {2 * x, std::min(2 * x + 1, whole.width - 1)})
            sum += whole.texels[row * whole.width + column][channel];
        }
        texel[channel] = static_cast<std::uint8_t>(sum / 4);
      }
    }
  }
  return half;
}

int wrapped(float place, int size, TextureWrap wrap) {
  const int index = std::abs(place) < 1e9F ? static_cast<int>(place) : 0;
  if (wrap == TextureWrap::clamp) return std::clamp(index, 0, size - 1);
  const int period = wrap == TextureWrap::mirror ? 2 * size : size;
  const int within = (index % period + period) % period;
  return within < size ? within : period - 1 - within;
}

}  // namespace

std::shared_ptr<const Bitmap> Bitmap::decode(const EncodedImage& image) {
  const std::span<const std::byte> file = image.file();
  if (file.empty() || file.size() > INT_MAX) return nullptr;
  Level level;
  const std::unique_ptr<stbi_uc, void (*)(void*)> texels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                            static_cast<int>(file.size()), &level.width, &level.height, nullptr, 4),
      stbi_image_free);
  if (texels == nullptr || level.width == 0 || level.height == 0) return nullptr;
  level.texels.resize(static_cast<std::size_t>(level.width) * level.height);
  std::memcpy(level.texels.data(), texels.get(), 4 * level.texels.size());

  auto bitmap = std::make_shared<Bitmap>();
  bitmap->levels_.push_back(std::move(level));
  while (bitmap->levels_.back().texels.size() > 1)
    bitmap->levels_.push_back(halved(bitmap->levels_.back()));
  return bitmap;
}

Color Bitmap::sample(Vec2 uv, float footprint, const MeshTexture& how) const {
  const Level* level = levels_.data();
  while (level != &levels_.back() && footprint * static_cast<float>(level->texels.size()) > 3)
    ++level;
  const auto texel = [&](float x, float y) {
    const auto& [r, g, b, a] = level->texels[wrapped(y, level->height, how.wrap_v) * level->width +
                                             wrapped(x, level->width, how.wrap_u)];
    return Color{linear_of_srgb[r], linear_of_srgb[g], linear_of_srgb[b],
                 static_cast<float>(a) / 255};
  };
  const float x = uv.x * static_cast<float>(level->width),
              y = uv.y * static_cast<float>(level->height);
  if (how.nearest) return texel(std::floor(x), std::floor(y));
  const float left = std::floor(x - 0.5F), top = std::floor(y - 0.5F), across = x - 0.5F - left;
  return lerp(lerp(texel(left, top), texel(left + 1, top), across),
              lerp(texel(left, top + 1), texel(left + 1, top + 1), across), y - 0.5F - top);
}

std::shared_ptr<const Bitmap> Bitmaps::find(const std::optional<EncodedImage>& image) {
  if (!image) return nullptr;
  const auto [entry, is_new] = decoded_.try_emplace(image->bytes().data(), *image, nullptr);
  if (is_new) entry->second.second = Bitmap::decode(*image);
  return entry->second.second;
}

std::optional<MeshTexture> base_texture(const Mesh& mesh) {
  if (mesh.stream(MeshAttribute::uv).count == 0) return std::nullopt;
  for (std::size_t i = 0; i < mesh.texture_count(); ++i) {
    if (mesh.texture(i).slot == TextureSlot::base_color) return mesh.texture(i);
  }
  return std::nullopt;
}

std::optional<EncodedImage> image_of(const Mesh& mesh, const MeshTexture& texture) {
  const std::optional<Asset> model = mesh.owner();
  const std::optional<Asset> asset =
      mesh.bundle().entry(EncodedImage::asset_kind, texture.image, model ? &*model : nullptr);
  const Result<EncodedImage> image = asset ? EncodedImage::from(*asset) : Error{};
  return image && !image->file().empty() ? std::optional(*image) : std::nullopt;
}

Vec2 texture_coordinates(const MeshTexture& texture, Vec2 uv) {
  const float x = uv.x * texture.scale.x, y = uv.y * texture.scale.y;
  const float sine = std::sin(texture.rotation), cosine = std::cos(texture.rotation);
  return texture.offset + Vec2{cosine * x + sine * y, cosine * y - sine * x};
}

}  // namespace animkiln::preview
