#include <animkiln/bundle.h>

#include <algorithm>
#include <tuple>

#include "runtime/src/bundle/bundle_data.h"
#include "runtime/src/bundle/directory.h"
#include "runtime/src/bundle/nearest_names.h"

namespace animkiln {
namespace {

std::uint32_t owner_key(const Asset* owner) {
  return owner != nullptr ? static_cast<std::uint32_t>(owner->index() + 1) : 0;
}

/// The index of the first entry that does not sort before the one described.
std::size_t lower_bound(const detail::BundleData& data, std::uint32_t owner, AssetKind kind,
                        std::string_view name) {
  const auto before = [&](const schema::Entry& entry) {
    return std::tuple(entry.owner(), AssetKind{entry.kind()}, data.name_of(entry)) <
           std::tuple(owner, kind, name);
  };
  const auto found = std::partition_point(data.entries.begin(), data.entries.end(), before);
  return static_cast<std::size_t>(found - data.entries.begin());
}

bool is_listed(const schema::Entry& entry, AssetKind kind, const Asset* owner) {
  return AssetKind{entry.kind()} == kind && (owner == nullptr || entry.owner() == owner_key(owner));
}

Error missing(const detail::BundleData& data, AssetKind kind, std::string_view name,
              const Asset* owner) {
  std::vector<std::string_view> known;
  for (const schema::Entry& entry : data.entries) {
    if (is_listed(entry, kind, owner)) known.push_back(data.name_of(entry));
  }
  std::string cause = "has no ";
  cause.append(kind_name(kind)).append(" \"").append(name).append("\"");
  if (!known.empty()) cause += "; " + detail::suggest_names(name, known);
  return owner != nullptr ? owner->error(cause)
                          : Error{std::string(data.label).append(": ").append(cause)};
}

}  // namespace

std::size_t detail::BundleAccess::asset_count(const Bundle& bundle) {
  return bundle.data_->entries.size();
}

std::optional<Asset> detail::BundleAccess::next_global(const Bundle& bundle, AssetKind kind,
                                                       std::size_t index) {
  const std::span<const schema::Entry> entries = bundle.data_->entries;
  if (index == 0) index = lower_bound(*bundle.data_, 0, kind, "");
  if (index == entries.size() || entries[index].owner() != 0 ||
      AssetKind{entries[index].kind()} != kind) {
    return std::nullopt;
  }
  return asset(bundle, index);
}

std::optional<Asset> Bundle::entry(AssetKind kind, std::string_view name,
                                   const Asset* owner) const {
  if (owner != nullptr && owner->data_ != data_) return std::nullopt;
  const std::size_t index = lower_bound(*data_, owner_key(owner), kind, name);
  if (index == data_->entries.size() || data_->entries[index].owner() != owner_key(owner)) {
    return std::nullopt;
  }
  const schema::Entry& found = data_->entries[index];
  if (AssetKind{found.kind()} != kind || data_->name_of(found) != name) return std::nullopt;
  return Asset(data_, index);
}

Result<Asset> Bundle::find(AssetKind kind, std::string_view name, const Asset* owner) const {
  std::optional<Asset> found = entry(kind, name, owner);
  if (found) return *found;
  if (owner != nullptr) return missing(*data_, kind, name, owner);

  for (std::size_t index = lower_bound(*data_, 0, Model::asset_kind, "");
       index < data_->entries.size(); ++index) {
    const Asset model(data_, index);
    if (model.kind() != Model::asset_kind) break;
    const std::optional<Asset> owned = entry(kind, name, &model);
    if (owned && found) {
      std::string cause = "is in both \"";
      cause.append(found->owner()->name()).append("\" and \"").append(model.name());
      return found->error(cause + "\"; name the model");
    }
    if (owned) found = owned;
  }
  if (!found) return missing(*data_, kind, name, nullptr);
  return *found;
}

std::vector<Asset> Bundle::assets() const {
  std::vector<Asset> all;
  all.reserve(data_->entries.size());
  for (std::size_t index = 0; index < data_->entries.size(); ++index) {
    all.push_back(Asset(data_, index));
  }
  return all;
}

std::vector<Asset> Bundle::assets(AssetKind kind, const Asset* owner) const {
  std::vector<Asset> found;
  if (owner != nullptr && owner->data_ != data_) return found;
  for (std::size_t index = 0; index < data_->entries.size(); ++index) {
    if (is_listed(data_->entries[index], kind, owner)) found.push_back(Asset(data_, index));
  }
  return found;
}

}  // namespace animkiln
