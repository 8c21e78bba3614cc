#include "runtime/src/ecs/asset_table.h"

#include "runtime/src/bundle/hash.h"

namespace animkiln::detail {

AssetTable::AssetTable() : rows_(1) {}

AssetId AssetTable::find(const Asset& asset) const {
  const Bundle bundle = asset.bundle();
  for (const Source& source : sources_) {
    if (source.bundle == bundle && asset.index() < source.ids.size()) {
      const AssetId id = source.ids[asset.index()];
      if (id != AssetId::none) return id;
    }
  }
  return AssetId::none;
}

AssetId AssetTable::add(std::shared_ptr<const Asset> view, Open open) {
  const Bundle bundle = view->bundle();
  std::size_t source = 0;
  while (source < sources_.size() && sources_[source].bundle != bundle) ++source;
  if (source == sources_.size()) sources_.push_back({bundle, {}});

  const std::optional<Asset> owner = view->owner();
  Row row{view->kind(),
          nullptr,
          open,
          source,
          std::string(owner ? owner->name() : ""),
          std::string(view->name())};
  row.fingerprint = rows_.back().fingerprint + static_cast<std::uint32_t>(row.kind);
  row.fingerprint = hash_bytes(std::as_bytes(std::span(row.owner)), row.fingerprint);
  row.fingerprint = hash_bytes(std::as_bytes(std::span(row.name)), row.fingerprint);
  row.view = std::move(view);
  rows_.push_back(std::move(row));

  const AssetId id{static_cast<std::uint32_t>(rows_.size() - 1)};
  bind(id);
  return id;
}

void AssetTable::bind(AssetId id) {
  const Row& row = rows_[static_cast<std::size_t>(id)];
  std::vector<AssetId>& ids = sources_[row.source].ids;
  if (row.view->index() >= ids.size()) ids.resize(row.view->index() + 1);
  ids[row.view->index()] = id;
}

void AssetTable::reload(const Bundle& old, const Bundle& fresh) {
  for (std::size_t source = 0; source < sources_.size(); ++source) {
    if (sources_[source].bundle != old) continue;
    replaced_.push_back(old);
    sources_[source] = {fresh, {}};
    for (std::uint32_t id = 1; id < rows_.size(); ++id) {
      Row& row = rows_[id];
      if (row.source != source) continue;
      const std::optional<Asset> owner = fresh.entry(Model::asset_kind, row.owner);
      std::optional<Asset> namesake;
      if (row.owner.empty() || owner) {
        namesake = fresh.entry(row.kind, row.name, row.owner.empty() ? nullptr : &*owner);
      }
      row.view = namesake ? row.open(*namesake) : nullptr;
      if (row.view != nullptr) bind(AssetId{id});
    }
  }
}

}  // namespace animkiln::detail
