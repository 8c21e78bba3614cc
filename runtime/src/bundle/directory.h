#pragma once

#include <animkiln/bundle.h>
#include <animkiln/detail/memory.h>

#include <memory>
#include <string_view>

#include "runtime/src/bundle/mapped_file.h"

// The runtime's own way into a bundle, which unlike `Bundle::assets` and `label` allocates nothing.
namespace animkiln::detail {

struct BundleAccess {
  /// Checks the stamp and the directory.
  static Result<Bundle> open(OwnedBytes bytes, std::string_view label);
  static std::string_view label(const Bundle& bundle);
  static bool has_valid_hash(const Bundle& bundle);

  static std::size_t asset_count(const Bundle& bundle);
  static Asset asset(const Bundle& bundle, std::size_t index) { return {bundle.data_, index}; }
  /// The first entry, from `index` on, that no model owns and that is of this kind.
  static std::optional<Asset> next_global(const Bundle& bundle, AssetKind kind,
                                          std::size_t index = 0);
};

/// Calls `visit(asset)` for each entry of a kind that no model owns, such as each model.
template <class Visit>
void for_each_global(const Bundle& bundle, AssetKind kind, Visit visit) {
  for (auto asset = BundleAccess::next_global(bundle, kind); asset;
       asset = BundleAccess::next_global(bundle, kind, asset->index() + 1)) {
    visit(*asset);
  }
}

/// Checks an asset as some kind of view, and keeps that view behind its base.
using OpenView = Result<std::shared_ptr<const Asset>> (*)(const Asset& asset);

template <class View>
Result<std::shared_ptr<const Asset>> open_view(const Asset& asset) {
  const Result<View> view = View::from(asset);
  if (!view) return view.error();
  return std::shared_ptr<const Asset>(make_counted<View>(*view));
}

}  // namespace animkiln::detail
