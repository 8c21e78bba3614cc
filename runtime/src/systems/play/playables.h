#pragma once

#include <animkiln/playback.h>
#include <animkiln/world.h>

#include <optional>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/math/clock.h"

namespace animkiln {
class Asset;
}

namespace animkiln::detail {

/// What it takes to play one kind of asset. `playables.cpp` lists the kinds.
struct Playable {
  /// Whether the entity's `Animator` plays it.
  bool skeletal = false;
  Result<AssetId> (*intern)(World& world, const Asset& asset) = nullptr;
  /// Both take the view that the world holds.
  Result<> (*play)(World& world, Entity entity, const Asset& view,
                   const PlayOptions& options) = nullptr;
  /// Null for a kind that has no end.
  Timeline (*timeline)(const Asset& view) = nullptr;
};

/// Null for a kind that cannot be played.
const Playable* playable(const Asset& asset);

/// Checks the asset the first time that the world meets it.
Result<AssetId> intern_playable(World& world, const Asset& asset);
/// Fails if a reload has taken the asset away.
Result<> play_interned(World& world, Entity entity, AssetId asset, const PlayOptions& options);

}  // namespace animkiln::detail
