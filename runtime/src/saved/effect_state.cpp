#include "runtime/src/saved/archive.h"
#include "runtime/src/systems/particles/particle_system.h"
#include "runtime/src/systems/trails/trail_system.h"

// The saved state of particles and trails. Unlike a snapshot, it has the cosmetic ones too.
namespace animkiln::detail {
namespace {

/// More than any effect has.
constexpr std::size_t most_pools = 64;
/// A clock past this no longer tells one birth from the next.
constexpr double latest_time = 1e15;

bool is_time(double seconds) { return std::abs(seconds) < latest_time; }

template <bool Cosmetic>
bool exchange_tally(Archive& archive, Tally<Cosmetic>& tally) {
  archive(tally.counts.spawned, tally.counts.dropped, tally.started);
  return true;
}

void exchange_emitter(Archive& archive, EmitterState& state) {
  archive.unchecked(state.pose);
  archive(state.seed, state.pending, state.clock, state.rate, state.rate_time, state.rate_count,
          state.distance_count, state.rate_births, state.distance_births, state.firings,
          state.asked_births, state.started, state.teleported, state.rate_changed);
  archive.or_never(state.stop_time);
  archive.or_never(state.pose_age);
  archive.choice(state.mode, EmitterMode::spent);
  archive.require(state.rate >= 0 && state.rate <= max_effect_number && state.pose_age >= 0 &&
                  (!state.started || is_time(state.clock)) && is_time(state.rate_time));
}

void exchange_particles(Archive& archive, ParticlePool& pool, double clock) {
  archive(pool.spawned, pool.dropped);
  Vector<Trajectory> paths(pool.size());
  for (std::size_t i = 0; i < paths.size(); ++i) paths[i] = pool.get(i);
  archive.list(paths, [&](Trajectory& path) {
    archive.unchecked(path.origin);
    archive.unchecked(path.velocity);
    archive.raw(&path.key, sizeof path.key);
    archive(path.launch_age, path.birth, path.due);
    archive.require(is_time(path.birth) && path.birth <= clock + 1 && path.due >= path.birth - 1 &&
                    path.launch_age >= 0);
  });
  if (archive.saves()) return;
  pool.restore(paths.size(), [&](Vector<ParticleBlock>& blocks) {
    blocks.resize((paths.size() + ParticlePool::lanes - 1) / ParticlePool::lanes);
  });
  for (std::size_t i = 0; i < paths.size(); ++i) pool.set(i, paths[i]);
}

}  // namespace

void ParticleSystem::exchange(Archive& archive) {
  Tally<false> total = total_;
  Tally<true> cosmetic_total = cosmetic_total_;
  exchange_tally(archive, total);
  exchange_tally(archive, cosmetic_total);
  if (archive.loads() && archive.pairs.empty()) {
    total_ = total;
    cosmetic_total_ = cosmetic_total;
  }
  archive.pool(tallies_, [&](auto& tally) { return exchange_tally(archive, tally); });
  archive.pool(world_.pool<Tally<true>>(),
               [&](auto& tally) { return exchange_tally(archive, tally); });

  AssetTable& assets = WorldCore::of(world_).assets;
  const std::size_t count = archive.count(emitters_.size());
  for (std::size_t i = 0; i < count && archive.ok(); ++i) {
    WorldEmitter read;
    WorldEmitter& emitter = archive.saves() ? *emitters_[i] : read;
    Mount& mount = emitter.mount;
    if (archive.flag(static_cast<bool>(mount.entity))) mount.entity = archive.owner(mount.entity);
    archive(mount.joint, mount.primary, mount.destroy_entity, mount.cosmetic, mount.left_behind,
            mount.in_window);
    archive.unchecked(mount.last_pose);
    const bool found = archive.asset<ParticleEffect>(assets, mount.effect);
    exchange_emitter(archive, emitter.state);
    const std::size_t offspring = archive.count(emitter.offspring.size());
    archive.require(offspring < most_pools);
    if (!archive.ok()) return;
    emitter.offspring.resize(offspring);
    for (std::size_t pool = 0; pool < emitter.pool_count(); ++pool)
      exchange_particles(archive, emitter.pool(pool), emitter.state.clock);
    if (!found || !archive.loads() || !library_.prepare(*assets.get<ParticleEffect>(mount.effect)))
      continue;
    WorldEmitter& added = acquire(mount.effect) = std::move(read);
    link(added);
  }
}

void TrailSystem::exchange(Archive& archive) {
  const std::size_t count = archive.count(count_);
  for (std::size_t i = 0; i < count && archive.ok(); ++i) {
    WorldTrail read;
    WorldTrail& trail = archive.saves() ? trails_[i] : read;
    TrailState& state = trail.state;
    archive(state.entity, state.joints, state.offsets, state.shapes, state.clock, state.anchors,
            state.switched_on, state.in_window, state.attached, state.drawing, state.teleported,
            state.cosmetic);
    archive.require((state.anchors == 1 || state.anchors == 2) && is_time(state.clock) &&
                    state.drawing == (state.switched_on && state.in_window));
    const bool found = archive.asset<Trail>(WorldCore::of(world_).assets, state.asset);
    for (Linkage& linkage : trail.linkages)
      archive.list(linkage, [&](Transform& link) { archive.unchecked(link); });
    archive.list(trail.points, [&](RibbonPoint& point) {
      archive(point.time, point.starts_strip, point.provisional);
      archive.unchecked(point.from);
      archive.unchecked(point.to);
      archive.require(is_time(point.time));
    });
    archive.require(
        std::ranges::is_sorted(trail.points, [](auto& a, auto& b) { return a.time < b.time - 1; }));
    if (!found || !archive.loads()) continue;
    state.attached = state.attached && world_.alive(state.entity) && find(state.entity) == nullptr;
    if (state.attached) world_.add(state.entity, TrailIndex{count_});
    trail.latest = trail.linkages;
    acquire() = std::move(read);
  }
}

}  // namespace animkiln::detail
