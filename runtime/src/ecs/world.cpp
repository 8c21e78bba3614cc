#include <animkiln/bundle.h>
#include <animkiln/world.h>

#include <atomic>
#include <cmath>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/misuse.h"

namespace animkiln {
namespace detail {
namespace {

constinit std::atomic<WorldCore::SystemFactory>
    known_factories[static_cast<std::size_t>(SystemId::count)]{};

}  // namespace

System& WorldCore::install(World& world, SystemId id, SystemFactory factory) {
  const auto index = static_cast<std::size_t>(id);
  known_factories[index] = factory;
  systems_[index] = factory(world);
  return *systems_[index];
}

bool WorldCore::install_known(World& world, SystemId id) {
  const SystemFactory factory = known_factories[static_cast<std::size_t>(id)];
  if (find(id) == nullptr && factory != nullptr) install(world, id, factory);
  return find(id) != nullptr;
}

void WorldCore::mark_assets(AssetMarker marker) const {
  for_each_system([&](const System& system) { system.mark_assets(marker); });
}

void WorldCore::release_unused_bundles() {
  if (!assets.seek_releasable()) return;
  mark_assets(AssetMarker(assets, AssetMarker::Scope::everything));
  const std::span<const AssetId> freed = assets.release_unmarked();
  if (!freed.empty()) for_each_system([&](System& system) { system.on_release(freed); });
}

}  // namespace detail

void World::before_destroy(Registry& registry, Entity entity) {
  const auto& systems = static_cast<World&>(registry).core_->systems_;
  for (std::size_t i = systems.size(); i-- > 0;) {
    if (systems[i] != nullptr) systems[i]->on_destroy(entity);
  }
}

World::~World() = default;

void World::update(double dt) {
  const detail::ProfileZone whole("animkiln: update");
  if (!detail::expect_argument(dt >= 0 && !std::isinf(dt), "World::update") || dt == 0) dt = 0;
  core_->events.clear();
  core_->open_windows.clear();
  core_->assets.release_replaced();
  core_->update_start = core_->time;
  core_->time += dt;
  core_->lag = dt;
  ++core_->updates;
  flush();
  core_->release_unused_bundles();
  core_->assets.set_time(core_->time);
  for (const auto& phase : core_->phases_) {
    if (phase.system == nullptr) continue;
    const detail::ProfileZone part(phase.zone);
    phase.run(*phase.system, dt);
    flush();
  }
  core_->lag = 0;
}

double World::time() const { return core_->time; }

std::span<const Event> World::events() const { return core_->events; }

Result<> World::reload(const Bundle& old, const Bundle& fresh) {
  const detail::ProfileZone zone("animkiln: reload");
  if (Result<> verified = fresh.verify(); !verified) return verified;
  core_->assets.reload(old, fresh);
  core_->for_each_system([](detail::System& system) { system.on_reload(); });
  core_->for_each_system([](detail::System& system) { system.rebind(); });
  return {};
}

void World::release(const Bundle& bundle) { core_->assets.release(bundle); }

bool World::holds(const Bundle& bundle) const { return core_->assets.holds(bundle); }

}  // namespace animkiln
