#pragma once

#include "runtime/src/ecs/world_core.h"

namespace animkiln::detail {

/// Checks the asset only the first time that the world meets it.
template <class View>
Result<AssetId> intern_as(World& world, const Asset& asset) {
  return WorldCore::of(world).assets.intern(asset, open_view<View>);
}

template <class View>
Result<AssetId> intern_named(World& world, const Bundle& bundle, std::string_view name) {
  const Result<Asset> asset = bundle.find(View::asset_kind, name);
  return asset ? intern_as<View>(world, *asset) : asset.error();
}

}  // namespace animkiln::detail
