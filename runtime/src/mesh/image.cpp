#include <animkiln/bundle.h>
#include <animkiln/image.h>

#include "runtime/src/bundle/directory.h"
#include "runtime/src/bundle/flat.h"
#include "schemas/image_generated.h"

namespace animkiln {

EncodedAsset encode(const ImageDesc& desc) {
  flatbuffers::FlatBufferBuilder builder;
  const auto file = builder.CreateVector(reinterpret_cast<const std::uint8_t*>(desc.file.data()),
                                         desc.file.size());
  return detail::finish_asset(
      builder, schema::CreateImage(builder, builder.CreateString(desc.media_type), file),
      EncodedImage::asset_kind);
}

Result<EncodedImage> EncodedImage::from(const Asset& asset) {
  const auto root = detail::checked_root<schema::Image>(asset, asset_kind);
  if (!root) return root.error();
  return EncodedImage(asset);
}

std::string_view EncodedImage::media_type() const {
  return detail::to_view(detail::root<schema::Image>(*this).media_type());
}

std::span<const std::byte> EncodedImage::file() const {
  return detail::array<std::byte>(detail::root<schema::Image>(*this).file());
}

std::optional<EncodedImage> find_image(const Bundle& bundle, Name name) {
  std::optional<EncodedImage> found;
  detail::for_each_global(bundle, EncodedImage::asset_kind, [&](const Asset& asset) {
    if (Name(asset.name()) != name) return;
    if (const Result<EncodedImage> image = EncodedImage::from(asset)) found = *image;
  });
  return found;
}

}  // namespace animkiln
