#include <animkiln/asset.h>
#include <animkiln/bundle.h>

#include "runtime/src/bundle/bundle_data.h"

namespace animkiln {

AssetKind Asset::kind() const { return AssetKind{data_->entries[index_].kind()}; }

std::string_view Asset::name() const { return data_->name_of(data_->entries[index_]); }

std::optional<Asset> Asset::owner() const {
  const std::uint32_t owner = data_->entries[index_].owner();
  if (owner == 0) return std::nullopt;
  return Asset(data_, owner - 1);
}

Bundle Asset::bundle() const { return Bundle(data_); }

std::span<const std::byte> Asset::bytes() const {
  const schema::Entry& entry = data_->entries[index_];
  return {data_->asset_bytes + entry.data_offset(), entry.data_size()};
}

std::size_t Asset::stored_size() const {
  return sizeof(schema::Entry) + detail::padded_asset_size(bytes().size());
}

Error Asset::error(std::string_view cause) const {
  std::string message(data_->label);
  message.append(": ")
      .append(kind_name(kind()))
      .append(" \"")
      .append(name())
      .append("\" ")
      .append(cause);
  return {message};
}

}  // namespace animkiln
