#pragma once

#include <animkiln/bundle.h>
#include <animkiln/world.h>

#include <memory>
#include <optional>
#include <span>

#include "runtime/src/bundle/directory.h"
#include "runtime/src/host/containers.h"

namespace animkiln::detail {

class SnapshotReader;
class SnapshotWriter;

/// Names an asset that a world has used. It is plain data, and follows the asset through a reload.
enum class AssetId : std::uint32_t { none };

/// The assets that a world has used. Playback state holds an `AssetId` in place of a pointer, so a
/// reload changes this table alone. Ids are small and dense, so a system may index its own caches
/// by them. They are used again once their bundle is released: see `System::on_release`.
class AssetTable {
 public:
  /// See `WorldOptions::release_after`.
  explicit AssetTable(double release_after);

  /// The same asset always gives the same id, and allocates only the first time.
  template <class View>
  AssetId intern(const View& view) {
    const AssetId known = find(view);
    return known != AssetId::none ? known : add(make_counted<View>(view), open_view<View>);
  }
  /// The same for an asset that has yet to be checked, which happens the first time too.
  Result<AssetId> intern(const Asset& asset, OpenView open);

  /// Null for `none`, another kind, or an asset that a reload took away. Valid until a reload
  /// or a release.
  template <class View>
  const View* get(AssetId id) const {
    const Row& row = rows_[static_cast<std::size_t>(id)];
    return row.kind == View::asset_kind ? static_cast<const View*>(row.view.get()) : nullptr;
  }
  const Asset* get(AssetId id) const { return rows_[static_cast<std::size_t>(id)].view.get(); }
  AssetKind kind(AssetId id) const { return rows_[static_cast<std::size_t>(id)].kind; }

  /// Whether the id's bundle has been released, and no other asset has the id yet.
  bool is_free(AssetId id) const { return id != AssetId::none && source_of(id) == nullptr; }
  /// The error for an asset that a reload took away.
  Error lost(AssetId id) const;

  /// `none` if the world has not used the asset. Counts as a use of its bundle.
  AssetId find(const Asset& asset) const;
  /// One more than the largest id.
  std::size_t size() const { return rows_.size(); }

  /// Points each asset of `old` at the one of the same name in `fresh`, which has been verified.
  void reload(const Bundle& old, const Bundle& fresh);
  /// Lets go of replaced bundles, once no event can point into them.
  void release_replaced() {
    if (!keeps_replaced_) replaced_.clear();
  }
  /// For a world in which something points into bundles unseen.
  void keep_replaced() { keeps_replaced_ = true; }

  template <class Visit>
  void for_each_bundle(Visit visit) const {
    for (const Owned<Source>& source : sources_) visit(source->bundle);
  }

  /// The world's time, by which a bundle's uses are dated.
  void set_time(double time) { time_ = time; }
  void release(const Bundle& bundle);
  bool holds(const Bundle& bundle) const;

  // Bundles are released by mark and sweep: seek some, let the systems mark, free the rest.

  /// Seeks the bundles that are to go if nothing uses them. False if there are none.
  bool seek_releasable();
  /// Gives the ids that have come free, until the next call.
  std::span<const AssetId> release_unmarked();

  void seek_all();
  /// Lists the marked bundles, so that a snapshot can tell whether its ids still mean the same.
  void save_marked(SnapshotWriter& out);
  Result<> check_saved(SnapshotReader& in) const;

 private:
  friend class AssetMarker;

  enum class Mark : std::uint8_t { ignored, sought, found };

  struct Source {
    Bundle bundle;
    Vector<AssetId> by_index;  ///< By the asset's index in the bundle.
    Vector<AssetId> ids;       ///< All of its rows, in the order added.
    double last_used = 0;
    bool released = false;
    Mark mark = Mark::ignored;
  };
  struct Row {
    AssetKind kind{};
    std::shared_ptr<const Asset> view;
    OpenView open = nullptr;
    Source* source = nullptr;
    String owner;
    String name;
    std::uint64_t fingerprint = 0;  ///< Of this row and all that were added before it.
  };

  AssetId add(std::shared_ptr<const Asset> view, OpenView open);
  void bind(AssetId id);
  Source* source_of(AssetId id) const { return rows_[static_cast<std::size_t>(id)].source; }
  Source* find_source(const BundleData* bundle) const;
  Source& open_source(const Bundle& bundle);
  static void reopen(Row& row, const Bundle& fresh);

  Vector<Row> rows_;
  Vector<AssetId> free_ids_;
  Vector<Owned<Source>> sources_;  ///< Oldest first.
  Map<const BundleData*, Source*> by_bundle_;
  Vector<Bundle> replaced_;
  std::uint64_t fingerprint_ = 0;  ///< Of the row added last.
  double release_after_;
  double time_ = 0;
  bool any_released_ = false;
  bool keeps_replaced_ = false;
};

/// Finds out which of the bundles that a table seeks are in use.
class AssetMarker {
 public:
  enum class Scope : std::uint8_t { everything, snapshot };

  AssetMarker(AssetTable& table, Scope scope) : table_(table), scope_(scope) {}

  /// Whether marking the asset would tell anything new, so that a system can skip a long search.
  bool seeks(AssetId id) const {
    const AssetTable::Source* source = table_.source_of(id);
    return source != nullptr && source->mark == AssetTable::Mark::sought;
  }
  /// Snapshots leave out what is `cosmetic`.
  void mark(AssetId id, bool cosmetic = false) {
    if (seeks(id) && !(cosmetic && scope_ == Scope::snapshot))
      table_.source_of(id)->mark = AssetTable::Mark::found;
  }

 private:
  AssetTable& table_;
  Scope scope_;
};

}  // namespace animkiln::detail
