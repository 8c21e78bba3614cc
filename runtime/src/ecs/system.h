#pragma once

#include <animkiln/entity.h>

#include <cstdint>
#include <span>

namespace animkiln::detail {

enum class AssetId : std::uint32_t;
class AssetMarker;
class SnapshotReader;
class SnapshotWriter;

/// One stage of `World::update`. `systems/built_in.cpp` lists them in order.
class System {
 public:
  virtual ~System() = default;

  /// `dt` is finite and not negative.
  virtual void update(double dt) = 0;

  /// Called for every entity just before it is destroyed, while it still has its components.
  /// Systems are called last first, so each still finds what it reads from those before it.
  virtual void on_destroy(Entity /*entity*/) {}
  /// The asset table has new views under the old ids, and null for assets that have gone. The old
  /// bundle stays mapped until the next update.
  virtual void on_reload() {}

  /// Marks each asset that its playback state names. What an asset names in turn needs no mark: it
  /// lies in the same bundle, or in that of the entity's model.
  virtual void mark_assets(AssetMarker& /*marker*/) const {}
  /// Drops whatever it has prepared from these assets. None is in use, and their ids are free.
  virtual void on_release(std::span<const AssetId> /*ids*/) {}

  /// All that a replay needs. A snapshot may be older than a reload, so the world calls
  /// `on_reload` once every system is restored.
  virtual void save(SnapshotWriter& /*out*/) const {}
  virtual void restore(SnapshotReader& /*in*/) {}
};

}  // namespace animkiln::detail
