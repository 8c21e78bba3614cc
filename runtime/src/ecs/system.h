#pragma once

#include <animkiln/entity.h>

#include <cstdint>
#include <span>

#include "runtime/src/ecs/update_order.h"

namespace animkiln::detail {

enum class AssetId : std::uint32_t;
class Archive;
class AssetMarker;
class SnapshotReader;
class SnapshotWriter;

/// A part of a world. Each has a `static constexpr SystemId id`, and a constructor that takes the
/// `World` and calls `WorldCore::schedule` for each phase of the update that it runs in.
class System {
 public:
  virtual ~System() = default;

  /// Called for every entity just before it is destroyed, while it still has its components.
  /// Systems are called last first, so each still finds what it reads from those before it.
  virtual void on_destroy(Entity /*entity*/) {}
  /// The entity is where it is now by a jump, `age` seconds before the end of this update or else
  /// before its start. Unless it `moved`, it only turned.
  virtual void on_teleport(Entity /*entity*/, double /*age*/, bool /*moved*/) {}
  /// The entity counts as destroyed from `delay` seconds into this update, and goes at its end.
  virtual void on_expire(Entity /*entity*/, double /*delay*/) {}

  /// The world has another property, at the end of its table.
  virtual void on_property_added() {}

  /// The asset table has new views under the old ids, and null for assets that have gone. The old
  /// bundle stays mapped until the next update.
  virtual void on_reload() {}
  /// Fits playback state to the assets as they are now. It follows every system's `on_reload`, and
  /// also every system's `restore`, since a snapshot may be older than a reload.
  virtual void rebind() {}

  /// Marks each asset that its playback state names. What an asset names in turn needs no mark: it
  /// lies in the same bundle, or in that of the entity's model.
  virtual void mark_assets(AssetMarker& /*marker*/) const {}
  /// Drops whatever it has prepared from these assets. None is in use, and their ids are free.
  virtual void on_release(std::span<const AssetId> /*ids*/) {}

  /// All that a replay needs. A new system must write only zeros: those are left out of snapshots,
  /// and are what `restore` reads from a snapshot that is older than the system.
  virtual void save(SnapshotWriter& /*out*/) const {}
  virtual void restore(SnapshotReader& /*in*/) {}
};

}  // namespace animkiln::detail
