#pragma once

#include <animkiln/image.h>
#include <animkiln/mesh.h>

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace animkiln::preview {

/// A decoded image, and each smaller one down to a single texel.
class Bitmap {
 public:
  struct Level {
    int width = 0, height = 0;
    std::vector<std::array<std::uint8_t, 4>> texels;  ///< sRGB and alpha, from the top left.
  };

  /// Null if the bundle only names the image, or stb_image does not read its format.
  static std::shared_ptr<const Bitmap> decode(const EncodedImage& image);

  const std::vector<Level>& levels() const { return levels_; }
  /// In linear colour. `footprint` is the share of the image's area that one pixel covers.
  Color sample(Vec2 uv, float footprint, const MeshTexture& how = {}) const;

 private:
  std::vector<Level> levels_;
};

/// Decodes each image once.
class Bitmaps {
 public:
  std::shared_ptr<const Bitmap> find(const std::optional<EncodedImage>& image);

 private:
  std::map<const std::byte*, std::pair<EncodedImage, std::shared_ptr<const Bitmap>>> decoded_;
};

/// The mesh's base colour texture, if it has one and the coordinates for it.
std::optional<MeshTexture> base_texture(const Mesh& mesh);
std::optional<EncodedImage> image_of(const Mesh& mesh, const MeshTexture& texture);
/// Applies the texture's own transform.
Vec2 texture_coordinates(const MeshTexture& texture, Vec2 uv);

}  // namespace animkiln::preview
