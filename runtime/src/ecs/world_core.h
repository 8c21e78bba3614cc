#pragma once

#include <animkiln/world.h>

#include <memory>
#include <utility>
#include <vector>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/snapshot.h"
#include "runtime/src/ecs/system.h"

namespace animkiln::detail {

/// What the systems of one world share.
class WorldCore {
 public:
  explicit WorldCore(const WorldOptions& options)
      : assets(options.release_after), hook_(options.parallel_for) {}
  static WorldCore& of(const World& world) { return *world.core_; }

  AssetTable assets;
  /// This update's, so far. A system appends from one thread, in an order that threads cannot
  /// change.
  std::vector<Event> events;
  /// During an update, the time at its end.
  double time = 0;

  /// Appends a system to the update.
  template <class S>
  void install(World& world) {
    systems_.push_back({&type_tag<S>, std::make_unique<S>(world)});
  }

  template <class S>
  S& system() const {
    return static_cast<S&>(find_system(&type_tag<S>));
  }

  std::size_t workers() const { return hook_.run != nullptr ? hook_.workers : 1; }

  /// Calls `task(index, worker)` for each index below `count`. Split work by its own size, never by
  /// the number of workers, so that threads cannot change a result.
  template <class Task>
  void parallel_for(std::size_t count, Task task) const {
    if (workers() > 1 && count > 1) {
      const auto call = [](void* data, std::size_t index, std::size_t worker) {
        (*static_cast<Task*>(data))(index, worker);
      };
      hook_.run(hook_.context, count, call, &task);
    } else {
      for (std::size_t index = 0; index < count; ++index) task(index, 0);
    }
  }

 private:
  friend class animkiln::World;

  struct Installed {
    const void* type;
    std::unique_ptr<System> system;
  };

  System& find_system(const void* type) const;
  void mark_assets(AssetMarker marker) const;
  void release_unused_bundles();

  ParallelFor hook_;
  std::vector<Installed> systems_;
  SnapshotReader reader_{{}};
};

/// Installs the library's systems. Defined in `systems/built_in.cpp`.
void install_systems(World& world);

}  // namespace animkiln::detail
