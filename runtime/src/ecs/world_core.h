#pragma once

#include <animkiln/name.h>
#include <animkiln/world.h>

#include <array>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/snapshot.h"
#include "runtime/src/ecs/system.h"
#include "runtime/src/host/profiler.h"

namespace animkiln::detail {

/// A stretch for which a clip's window was open, in seconds into an update.
struct OpenWindow {
  Entity entity;
  Name name;
  double begin = 0;
  double end = 0;
};

/// What the systems of one world share.
class WorldCore {
 public:
  using SystemFactory = Owned<System> (*)(World& world);

  explicit WorldCore(const WorldOptions& options)
      : assets(options.release_after), hook_(options.parallel_for) {}
  static WorldCore& of(const World& world) { return *world.core_; }

  AssetTable assets;
  /// This update's, so far. A system appends from one thread, in an order that threads cannot
  /// change.
  Vector<Event> events;
  /// During an update, both count it.
  double time = 0;
  std::uint64_t updates = 0;
  double update_start = 0;
  /// How long before `time` a call acts: 0 between updates.
  double lag = 0;

  /// Set by the effects that need `open_windows`.
  bool reports_windows = false;
  /// This update's, in no order.
  Vector<OpenWindow> open_windows;

  /// Null until it is installed.
  System* find(SystemId id) const { return systems_[static_cast<std::size_t>(id)].get(); }
  System& install(World& world, SystemId id, SystemFactory factory);

  template <class Visit>
  void for_each_system(Visit visit) const {
    for (const Owned<System>& system : systems_) {
      if (system != nullptr) visit(*system);
    }
  }

  /// Has `(system->*Run)(dt)` called in a phase of each update, with a `dt` that is finite and not
  /// negative. `zone` is its name for the profiler.
  template <auto Run, class S>
  void schedule(Phase phase, S* system, const char* zone) {
    const auto run = [](System& self, double dt) { (static_cast<S&>(self).*Run)(dt); };
    phases_[static_cast<std::size_t>(phase)] = {system, run, zone};
  }

  std::size_t workers() const { return hook_.run != nullptr ? hook_.workers : 1; }

  /// Calls `task(index, worker)` for each index below `count`. Split work by its own size, never by
  /// the number of workers, so that threads cannot change a result.
  template <class Task>
  void parallel_for(const char* zone, std::size_t count, Task task) const {
    if (workers() > 1 && count > 1) {
      auto marked = [&](std::size_t index, std::size_t worker) {
        const ProfileZone profiled(zone);
        task(index, worker);
      };
      const auto call = [](void* data, std::size_t index, std::size_t worker) {
        (*static_cast<decltype(marked)*>(data))(index, worker);
      };
      hook_.run(hook_.context, count, call, &marked);
    } else {
      for (std::size_t index = 0; index < count; ++index) task(index, 0);
    }
  }

 private:
  friend class animkiln::World;

  static constexpr auto system_count = static_cast<std::size_t>(SystemId::count);

  struct ScheduledPhase {
    System* system = nullptr;
    void (*run)(System& system, double dt) = nullptr;
    const char* zone = nullptr;
  };

  /// Installs a system that any world of this process has had, for the sake of that one's snapshot.
  bool install_known(World& world, SystemId id);
  void mark_assets(AssetMarker marker) const;
  void release_unused_bundles();

  ParallelFor hook_;
  std::array<Owned<System>, system_count> systems_;
  std::array<ScheduledPhase, static_cast<std::size_t>(Phase::count)> phases_;
  SnapshotReader reader_{{}};
};

/// Null if nothing has needed the system yet. This links none of its code, so queries use it.
template <class S>
S* find_system(const World& world) {
  return static_cast<S*>(WorldCore::of(world).find(S::id));
}

/// Installs the system the first time. A call to this is what links it into a game.
template <class S>
S& use_system(World& world) {
  if (S* system = find_system<S>(world)) return *system;
  const auto factory = [](World& owner) -> Owned<System> { return make_owned<S>(owner); };
  return static_cast<S&>(WorldCore::of(world).install(world, S::id, factory));
}

}  // namespace animkiln::detail
