#include "runtime/src/ecs/asset_table.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/src/bundle/hash.h"
#include "runtime/src/ecs/snapshot.h"

namespace animkiln::detail {
namespace {

/// Stands for a bundle in a snapshot: a bundle's rows go together, so its last vouches for them
/// all. The bundle's label and that row's name follow it, for the error.
struct SavedSource {
  std::uint64_t fingerprint = 0;
  AssetId last = AssetId::none;  ///< `none` ends the list.
  AssetKind kind{};
};

std::string_view read_string(SnapshotReader& in) {
  std::size_t size = 0;
  in.read(size);
  const std::string_view string(reinterpret_cast<const char*>(in.rest().data()), size);
  in.skip(size);
  return string;
}

Error asset_error(std::string_view label, AssetKind kind, std::string_view name,
                  std::string_view cause) {
  std::string message(label);
  message.append(": ").append(kind_name(kind)).append(" \"").append(name).append("\" ");
  return {message.append(cause)};
}

}  // namespace

AssetTable::AssetTable(double release_after) : rows_(1), release_after_(release_after) {}

AssetTable::Source* AssetTable::find_source(const BundleData* bundle) const {
  const auto found = by_bundle_.find(bundle);
  return found != by_bundle_.end() ? found->second : nullptr;
}

AssetTable::Source& AssetTable::open_source(const Bundle& bundle) {
  Source*& source = by_bundle_[bundle.data_.get()];
  if (source == nullptr) source = sources_.emplace_back(make_owned<Source>(Source{bundle})).get();
  source->last_used = std::max(source->last_used, time_);
  return *source;
}

AssetId AssetTable::find(const Asset& asset) const {
  Source* source = find_source(asset.data_.get());
  if (source == nullptr || asset.index() >= source->by_index.size()) return AssetId::none;
  source->last_used = std::max(source->last_used, time_);
  return source->by_index[asset.index()];
}

Error AssetTable::lost(AssetId id) const {
  const Row& row = rows_[static_cast<std::size_t>(id)];
  return asset_error(BundleAccess::label(row.source->bundle), row.kind, row.name,
                     "has gone in a reload");
}

Result<AssetId> AssetTable::intern(const Asset& asset, OpenView open) {
  if (const AssetId known = find(asset); known != AssetId::none) return known;
  const Result<std::shared_ptr<const Asset>> view = open(asset);
  if (!view) return view.error();
  return add(*view, open);
}

AssetId AssetTable::add(std::shared_ptr<const Asset> view, OpenView open) {
  Source& source = open_source(view->bundle());
  const std::optional<Asset> owner = view->owner();
  Row row{view->kind(),        nullptr, open, &source, String(owner ? owner->name() : ""),
          String(view->name())};
  fingerprint_ += static_cast<std::uint32_t>(row.kind);
  fingerprint_ = hash_bytes(std::as_bytes(std::span(row.owner)), fingerprint_);
  fingerprint_ = hash_bytes(std::as_bytes(std::span(row.name)), fingerprint_);
  row.fingerprint = fingerprint_;
  row.view = std::move(view);

  AssetId id{static_cast<std::uint32_t>(rows_.size())};
  if (free_ids_.empty()) {
    rows_.emplace_back();
  } else {
    id = free_ids_.back();
    free_ids_.pop_back();
  }
  rows_[static_cast<std::size_t>(id)] = std::move(row);
  source.ids.push_back(id);
  bind(id);
  return id;
}

void AssetTable::bind(AssetId id) {
  const Row& row = rows_[static_cast<std::size_t>(id)];
  Vector<AssetId>& ids = row.source->by_index;
  if (row.view->index() >= ids.size()) ids.resize(row.view->index() + 1);
  if (ids[row.view->index()] == AssetId::none) ids[row.view->index()] = id;
}

void AssetTable::reopen(Row& row, const Bundle& fresh) {
  const std::optional<Asset> owner = fresh.entry(Model::asset_kind, row.owner);
  std::optional<Asset> successor;
  if (row.owner.empty() || owner) {
    successor = fresh.entry(row.kind, row.name, row.owner.empty() ? nullptr : &*owner);
  }
  row.view = nullptr;
  if (!successor) return;
  if (const auto view = row.open(*successor)) row.view = *view;
}

void AssetTable::reload(const Bundle& old, const Bundle& fresh) {
  if (old == fresh) return;
  replaced_.push_back(old);
  Source* from = find_source(old.data_.get());
  if (from == nullptr) return;
  // The world may have used `fresh` already, and a bundle has one source.
  Source& to = open_source(fresh);
  to.last_used = std::max(to.last_used, from->last_used);
  to.released = from->released && (to.released || to.ids.empty());
  for (const AssetId id : from->ids) {
    Row& row = rows_[static_cast<std::size_t>(id)];
    row.source = &to;
    to.ids.push_back(id);
    reopen(row, fresh);
    if (row.view != nullptr) bind(id);
  }
  by_bundle_.erase(old.data_.get());
  std::erase_if(sources_, [&](const Owned<Source>& source) { return source.get() == from; });
}

void AssetTable::release(const Bundle& bundle) {
  if (Source* source = find_source(bundle.data_.get())) source->released = any_released_ = true;
}

bool AssetTable::holds(const Bundle& bundle) const {
  return find_source(bundle.data_.get()) != nullptr ||
         std::find(replaced_.begin(), replaced_.end(), bundle) != replaced_.end();
}

bool AssetTable::seek_releasable() {
  if (!std::exchange(any_released_, false) && !std::isfinite(release_after_)) return false;
  bool any = false;
  for (const Owned<Source>& source : sources_) {
    const bool due = source->released || time_ - source->last_used >= release_after_;
    source->mark = due ? Mark::sought : Mark::ignored;
    any |= due;
  }
  return any;
}

std::span<const AssetId> AssetTable::release_unmarked() {
  const std::size_t first = free_ids_.size();
  for (Owned<Source>& source : sources_) {
    if (source->mark == Mark::found) {
      source->last_used = std::max(source->last_used, time_);
      any_released_ |= source->released;
    } else if (source->mark == Mark::sought) {
      for (const AssetId id : source->ids) rows_[static_cast<std::size_t>(id)] = {};
      free_ids_.insert(free_ids_.end(), source->ids.begin(), source->ids.end());
      by_bundle_.erase(source->bundle.data_.get());
      source.reset();
    }
  }
  std::erase(sources_, nullptr);
  return std::span(free_ids_).subspan(first);
}

void AssetTable::seek_all() {
  for (const Owned<Source>& source : sources_) source->mark = Mark::sought;
}

void AssetTable::save_marked(SnapshotWriter& out) {
  for (const Owned<Source>& source : sources_) {
    if (source->mark != Mark::found) continue;
    source->last_used = std::max(source->last_used, time_);
    const Row& last = rows_[static_cast<std::size_t>(source->ids.back())];
    out.write(SavedSource{last.fingerprint, source->ids.back(), last.kind});
    out.write(std::span<const char>(BundleAccess::label(source->bundle)));
    out.write(std::span<const char>(last.name));
  }
  out.write(SavedSource{});
}

Result<> AssetTable::check_saved(SnapshotReader& in) const {
  SavedSource saved;
  for (in.read(saved); saved.last != AssetId::none; in.read(saved)) {
    const std::string_view label = read_string(in);
    const std::string_view name = read_string(in);
    const auto index = static_cast<std::size_t>(saved.last);
    if (index >= rows_.size() || rows_[index].fingerprint != saved.fingerprint) {
      return asset_error(label, saved.kind, name,
                         "is in a bundle that the snapshot needs, but the world has released it, "
                         "or is not the one that saved the snapshot");
    }
  }
  return {};
}

}  // namespace animkiln::detail
