#pragma once

#include <animkiln/entity.h>

namespace animkiln::detail {

class SnapshotReader;
class SnapshotWriter;

/// One stage of `World::update`. `systems/built_in.cpp` lists them in order.
class System {
 public:
  virtual ~System() = default;

  /// `dt` is finite and not negative.
  virtual void update(double dt) = 0;

  /// Called for every entity just before it is destroyed, while it still has its components.
  virtual void on_destroy(Entity /*entity*/) {}
  /// The asset table has new views under the old ids, and null for assets that have gone. The old
  /// bundle stays mapped until the next update.
  virtual void on_reload() {}

  /// All that a replay needs. A snapshot may be older than a reload, so the world calls
  /// `on_reload` once every system is restored.
  virtual void save(SnapshotWriter& /*out*/) const {}
  virtual void restore(SnapshotReader& /*in*/) {}
};

}  // namespace animkiln::detail
