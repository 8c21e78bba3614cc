#include <animkiln/world.h>

#include <algorithm>
#include <cstring>

#include "runtime/src/bundle/hash.h"
#include "runtime/src/ecs/world_core.h"

// A snapshot is a header, the bundles that it needs, the registry, and a section for each system
// that has any state. So its bytes do not depend on which systems happen to be installed.
namespace animkiln {
namespace {

struct SnapshotHeader {
  std::uint64_t hash = 0;  ///< Of all that follows it.
  double time = 0;
  std::uint64_t updates = 0;
  std::uint64_t sections = 0;  ///< A bit for each `SystemId`.

  bool has_section(std::size_t system) const { return (sections >> system & 1) != 0; }
};
static_assert(static_cast<std::size_t>(detail::SystemId::count) <= 64);

std::uint64_t snapshot_hash(std::span<const std::byte> snapshot) {
  return detail::hash_bytes(snapshot.subspan(sizeof(SnapshotHeader::hash)));
}

/// Appends the section's size and its bytes. False, with nothing appended, if they are all zero.
bool save_section(const detail::System& system, std::vector<std::byte>& snapshot) {
  const std::size_t start = snapshot.size();
  detail::SnapshotWriter out(snapshot);
  std::size_t size = 0;
  out.write(size);
  system.save(out);
  if (std::ranges::all_of(std::span(snapshot).subspan(start),
                          [](std::byte b) { return b == std::byte{0}; })) {
    snapshot.resize(start);
    return false;
  }
  size = snapshot.size() - start - sizeof size;
  std::memcpy(&snapshot[start], &size, sizeof size);
  return true;
}

}  // namespace

void World::save(std::vector<std::byte>& snapshot) const {
  const detail::ProfileZone zone("animkiln: save");
  detail::AssetTable& assets = core_->assets;
  snapshot.clear();
  detail::SnapshotWriter out(snapshot);
  SnapshotHeader header{.time = core_->time, .updates = core_->updates};
  out.write(header);
  assets.seek_all();
  core_->mark_assets(detail::AssetMarker(assets, detail::AssetMarker::Scope::snapshot));
  assets.save_marked(out);
  detail::RegistryAccess::save(*this, out);
  for (std::size_t i = 0; i < core_->systems_.size(); ++i) {
    const detail::System* system = core_->systems_[i].get();
    if (system != nullptr && save_section(*system, snapshot))
      header.sections |= std::uint64_t{1} << i;
  }
  std::memcpy(snapshot.data(), &header, sizeof header);
  header.hash = snapshot_hash(snapshot);
  std::memcpy(snapshot.data(), &header, sizeof header);
}

Result<> World::restore(std::span<const std::byte> snapshot) {
  const detail::ProfileZone zone("animkiln: restore");
  detail::SnapshotReader& in = core_->reader_;
  in.reset(snapshot);
  SnapshotHeader header;
  in.read(header);
  if (snapshot.size() <= sizeof header || header.hash != snapshot_hash(snapshot)) {
    return Error{"the snapshot is cut off or damaged"};
  }
  if (Result<> held = core_->assets.check_saved(in); !held) return held;
  if (!detail::RegistryAccess::can_restore(*this, in)) {
    return Error{"the snapshot comes from a world that has deferred other commands"};
  }
  for (std::size_t i = 0; i < core_->systems_.size(); ++i) {
    if (header.has_section(i) && !core_->install_known(*this, static_cast<detail::SystemId>(i))) {
      return Error{"the snapshot comes from a world that has used other features"};
    }
  }

  core_->time = header.time;
  core_->updates = header.updates;
  core_->assets.set_time(header.time);
  core_->events.clear();
  detail::RegistryAccess::restore(*this, in);
  detail::SnapshotReader sections(in.rest());
  for (std::size_t i = 0; i < core_->systems_.size(); ++i) {
    std::size_t size = 0;
    if (header.has_section(i)) sections.read(size);
    in.reset(sections.rest().first(size));
    sections.skip(size);
    if (core_->systems_[i] != nullptr) core_->systems_[i]->restore(in);
  }
  core_->for_each_system([](detail::System& system) { system.rebind(); });
  return {};
}

}  // namespace animkiln
