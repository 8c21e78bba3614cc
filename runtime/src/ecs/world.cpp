#include <animkiln/bundle.h>
#include <animkiln/world.h>

#include <cmath>
#include <cstring>

#include "runtime/src/bundle/hash.h"
#include "runtime/src/ecs/world_core.h"

namespace animkiln {
namespace {

struct SnapshotHeader {
  std::uint64_t hash = 0;  ///< Of all that follows it.
  double time = 0;
};

std::uint64_t snapshot_hash(std::span<const std::byte> snapshot) {
  return detail::hash_bytes(snapshot.subspan(sizeof(SnapshotHeader::hash)));
}

}  // namespace

detail::System& detail::WorldCore::find_system(const void* type) const {
  for (const Installed& installed : systems_) {
    if (installed.type == type) return *installed.system;
  }
  std::abort();  // The system is missing from `install_systems`.
}

void detail::WorldCore::mark_assets(AssetMarker marker) const {
  for (const Installed& installed : systems_) installed.system->mark_assets(marker);
}

void detail::WorldCore::release_unused_bundles() {
  if (!assets.seek_releasable()) return;
  mark_assets(AssetMarker(assets, AssetMarker::Scope::everything));
  const std::span<const AssetId> freed = assets.release_unmarked();
  if (freed.empty()) return;
  for (const Installed& installed : systems_) installed.system->on_release(freed);
}

World::World(WorldOptions options)
    : Registry([](Registry& registry, Entity entity) {
        const auto& systems = static_cast<World&>(registry).core_->systems_;
        for (std::size_t i = systems.size(); i-- > 0;) systems[i].system->on_destroy(entity);
      }),
      core_(std::make_unique<detail::WorldCore>(options)) {
  detail::install_systems(*this);
}

World::~World() = default;

void World::update(double dt) {
  if (!(dt > 0) || std::isinf(dt)) dt = 0;
  core_->events.clear();
  core_->assets.release_replaced();
  core_->time += dt;
  flush();
  core_->release_unused_bundles();
  core_->assets.set_time(core_->time);
  for (const auto& installed : core_->systems_) {
    installed.system->update(dt);
    flush();
  }
}

double World::time() const { return core_->time; }

std::span<const Event> World::events() const { return core_->events; }

Result<> World::reload(const Bundle& old, const Bundle& fresh) {
  if (Result<> verified = fresh.verify(); !verified) return verified;
  core_->assets.reload(old, fresh);
  for (const auto& installed : core_->systems_) installed.system->on_reload();
  return {};
}

void World::release(const Bundle& bundle) { core_->assets.release(bundle); }

bool World::holds(const Bundle& bundle) const { return core_->assets.holds(bundle); }

void World::save(std::vector<std::byte>& snapshot) const {
  detail::AssetTable& assets = core_->assets;
  snapshot.clear();
  detail::SnapshotWriter out(snapshot);
  out.write(SnapshotHeader{0, core_->time});
  assets.seek_all();
  core_->mark_assets(detail::AssetMarker(assets, detail::AssetMarker::Scope::snapshot));
  assets.save_marked(out);
  detail::RegistryAccess::save(*this, out);
  for (const auto& installed : core_->systems_) installed.system->save(out);
  const std::uint64_t hash = snapshot_hash(snapshot);
  std::memcpy(snapshot.data(), &hash, sizeof hash);
}

Result<> World::restore(std::span<const std::byte> snapshot) {
  detail::SnapshotReader& in = core_->reader_;
  in.reset(snapshot);
  SnapshotHeader header;
  if (snapshot.size() >= sizeof header) in.read(header);
  if (snapshot.size() <= sizeof header || header.hash != snapshot_hash(snapshot)) {
    return Error{"the snapshot is cut off or damaged"};
  }
  if (Result<> held = core_->assets.check_saved(in); !held) return held;
  if (!detail::RegistryAccess::can_restore(*this, in)) {
    return Error{"the snapshot comes from a world that has deferred other commands"};
  }
  core_->time = header.time;
  core_->assets.set_time(header.time);
  core_->events.clear();
  detail::RegistryAccess::restore(*this, in);
  for (const auto& installed : core_->systems_) installed.system->restore(in);
  for (const auto& installed : core_->systems_) installed.system->on_reload();
  return {};
}

}  // namespace animkiln
