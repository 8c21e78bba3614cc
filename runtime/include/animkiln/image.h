#pragma once

#include <animkiln/asset.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/name.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animkiln {

/// A picture's encoded file, for `BundleBuilder`. With no bytes, the bundle only names it.
struct ImageDesc {
  std::string media_type{};
  std::vector<std::byte> file{};
};

/// Never fails, and does not look inside the file.
ANIMKILN_API EncodedAsset encode(const ImageDesc& desc);

/// A picture's file, for the game to decode. A mesh's belong to its model, and those of particles
/// and sprites to none. A bundle holds them only if it was baked with `--textures`.
class ANIMKILN_API EncodedImage : public Asset {
 public:
  static constexpr AssetKind asset_kind = make_asset_kind("IMAG");
  /// Fails if the asset is of another kind, or is damaged.
  static Result<EncodedImage> from(const Asset& asset);

  /// Such as "image/png".
  std::string_view media_type() const;
  /// Empty if the bundle only names the image.
  std::span<const std::byte> file() const;

 private:
  explicit EncodedImage(const Asset& asset) : Asset(asset) {}
};

/// The image that a sprite or a particle effect names, if the bundle has it.
ANIMKILN_API std::optional<EncodedImage> find_image(const Bundle& bundle, Name name);

}  // namespace animkiln
