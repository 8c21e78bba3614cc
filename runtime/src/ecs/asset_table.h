#pragma once

#include <animkiln/bundle.h>
#include <animkiln/world.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace animkiln::detail {

/// Names an asset that a world has used. It is plain data, and follows the asset through a reload.
enum class AssetId : std::uint32_t { none };

/// The assets that a world has used. Playback state holds an `AssetId` in place of a pointer, so a
/// reload changes this table alone. Ids are small, dense and never reused: a system may index its
/// own caches by them.
class AssetTable {
 public:
  AssetTable();

  /// The same asset always gives the same id, and allocates only the first time.
  template <class View>
  AssetId intern(const View& view) {
    const AssetId known = find(view);
    return known != AssetId::none ? known : add(std::make_shared<View>(view), &open<View>);
  }

  /// Null for `none`, another kind, or an asset that a reload took away. Valid until a reload.
  template <class View>
  const View* get(AssetId id) const {
    const Row& row = rows_[static_cast<std::size_t>(id)];
    return row.kind == View::asset_kind ? static_cast<const View*>(row.view.get()) : nullptr;
  }
  const Asset* get(AssetId id) const { return rows_[static_cast<std::size_t>(id)].view.get(); }
  AssetKind kind(AssetId id) const { return rows_[static_cast<std::size_t>(id)].kind; }

  /// `none` if the world has not used the asset.
  AssetId find(const Asset& asset) const;
  /// One more than the largest id.
  std::size_t size() const { return rows_.size(); }

  /// Points each asset of `old` at its namesake in `fresh`, which has been verified.
  void reload(const Bundle& old, const Bundle& fresh);
  /// Identifies what the first `count` ids name, to tell whether a snapshot belongs here.
  std::uint64_t fingerprint(std::size_t count) const { return rows_[count - 1].fingerprint; }
  /// Lets go of replaced bundles, once no event can point into them.
  void release_replaced() { replaced_.clear(); }

 private:
  using Open = std::shared_ptr<const Asset> (*)(const Asset&);

  struct Row {
    AssetKind kind{};
    std::shared_ptr<const Asset> view;
    Open open = nullptr;
    std::size_t source = 0;
    std::string owner;
    std::string name;
    std::uint64_t fingerprint = 0;  ///< Of this row and all before it.
  };
  struct Source {
    Bundle bundle;
    std::vector<AssetId> ids;  ///< By the asset's index in the bundle.
  };

  template <class View>
  static std::shared_ptr<const Asset> open(const Asset& asset) {
    const Result<View> view = View::from(asset);
    return view ? std::make_shared<View>(*view) : nullptr;
  }

  AssetId add(std::shared_ptr<const Asset> view, Open open);
  void bind(AssetId id);

  std::vector<Row> rows_;
  std::vector<Source> sources_;
  std::vector<Bundle> replaced_;
};

}  // namespace animkiln::detail
