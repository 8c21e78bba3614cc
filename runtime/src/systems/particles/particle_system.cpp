#include "runtime/src/systems/particles/particle_system.h"

#include <animkiln/character.h>
#include <animkiln/hierarchy.h>

#include <atomic>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/math/seeds.h"
#include "runtime/src/systems/character/characters.h"

namespace animkiln::detail {
namespace {

constexpr std::size_t emitters_per_task = 128;
// How many emitters ahead each step of fetching runs: the emitter, its index, then its due blocks.
constexpr std::size_t fetch_step = 2;

// A burst plays out where it is. An emitter stops now, unless it has been told when.
void orphan(WorldEmitter& emitter) {
  if ((emitter.mount.primary && emitter.state.stop_time == never) || emitter.mount.in_window)
    emitter.stop(0);
  emitter.mount.in_window = false;
  emitter.mount.entity = {};
  emitter.mount.primary = false;
}

}  // namespace

ParticleCounts WorldEmitter::counts() const {
  ParticleCounts total;
  for (std::size_t i = 0; i < pool_count(); ++i) {
    add_counts(total, {pool(i).size(), pool(i).spawned, pool(i).dropped});
  }
  return total;
}

ParticleSystem::ParticleSystem(World& world)
    : world_(world),
      lists_(world.pool<EmitterList>()),
      tallies_(world.pool<Tally<false>>()),
      library_(WorldCore::of(world).assets),
      windows_(world) {
  WorldCore::of(world).schedule<&ParticleSystem::update>(Phase::particles, this,
                                                         "animkiln: particles");
}

void date_latest_burst(World& world, Entity entity, double age) {
  use_system<ParticleSystem>(world).first_of(entity)->state.pose_age = age;
}

WorldEmitter* ParticleSystem::first_of(Entity entity) const {
  const EmitterList* list = lists_.find(entity);
  return list != nullptr ? list->first : nullptr;
}

WorldEmitter* ParticleSystem::primary_of(Entity entity) const {
  WorldEmitter* emitter = first_of(entity);
  while (emitter != nullptr && !emitter->mount.primary) emitter = emitter->next;
  return emitter;
}

void ParticleSystem::on_expire(Entity entity, double delay) {
  WorldEmitter* emitter = primary_of(entity);
  if (emitter == nullptr) return;
  emitter->stop(delay);
  emitter->mount.left_behind = true;
}

void ParticleSystem::on_teleport(Entity entity, double age, bool /*moved*/) {
  for (WorldEmitter* emitter = first_of(entity); emitter != nullptr; emitter = emitter->next) {
    // A burst that a step has just fired stays where it was fired.
    if (!emitter->mount.primary && emitter->state.pose_age != never) continue;
    emitter->state.pose = pose_of(*emitter);
    emitter->state.pose_age = age;
  }
}

ParticleCounts ParticleSystem::retired() const {
  ParticleCounts counts = total_.counts;
  add_counts(counts, cosmetic_total_.counts);
  return counts;
}

// The entity's tally, or without an entity the world's.
template <class Visit>
void ParticleSystem::with_tally(Entity entity, bool cosmetic, Visit visit) {
  const auto choose = [&]<class T>(T& total) {
    if (entity && !world_.has<T>(entity)) world_.add<T>(entity);
    visit(entity ? world_.get<T>(entity) : total);
  };
  cosmetic ? choose(cosmetic_total_) : choose(total_);
}

Result<WorldEmitter*> ParticleSystem::add(const ParticleEffect& asset,
                                          const EmitterRequest& request) {
  const Result<AssetId> id = library_.prepare(asset);
  if (!id) return id.error();
  note_needs(*library_.find(*id));
  WorldEmitter& emitter = create(*id, request);
  std::uint64_t identity = std::uint64_t{request.entity.generation} << 32 | request.entity.index;
  with_tally(request.entity, emitter.mount.cosmetic,
             [&](auto& tally) { identity = derive_seed(identity, tally.started++); });
  emitter.state.seed = static_cast<std::uint32_t>(
      derive_seed(emitter.effect->desc().seed, request.seed ? *request.seed : identity));
  return &emitter;
}

void ParticleSystem::note_needs(const Effect& effect) {
  has_event_effects_ |= effect.waits();
  if (!effect.during.empty()) windows_.enable();
}

void ParticleSystem::erase(Entity entity) {
  if (first_of(entity) == nullptr) return;
  for (Owned<WorldEmitter>& emitter : emitters_) {
    if (emitter->mount.entity == entity) retire(emitter);
  }
  std::erase(emitters_, nullptr);
}

WorldEmitter& ParticleSystem::acquire(AssetId effect) {
  const auto index = static_cast<std::size_t>(effect);
  spares_.resize(std::max(spares_.size(), index + 1));
  if (spares_[index].empty()) return *emitters_.emplace_back(make_owned<WorldEmitter>());
  emitters_.push_back(std::move(spares_[index].back()));
  spares_[index].pop_back();
  return *emitters_.back();
}

WorldEmitter& ParticleSystem::create(AssetId id, const EmitterRequest& request) {
  const Effect& effect = *library_.find(id);
  WorldEmitter& emitter = acquire(id);
  emitter.mount = {request.entity, request.joint, id};
  emitter.mount.cosmetic = effect.desc().cosmetic;
  emitter.state = {.pose = request.place, .clock = -request.delay};
  emitter.rebind(effect, nullptr);
  link(emitter);
  find_joint(emitter);
  pose_with_parents(world_, request.entity);
  emitter.state.pose = pose_of(emitter);
  return emitter;
}

void ParticleSystem::link(WorldEmitter& emitter) {
  const Entity entity = emitter.mount.entity;
  emitter.next = first_of(entity);
  emitter.previous = nullptr;
  if (emitter.next != nullptr) emitter.next->previous = &emitter;
  if (entity) world_.add<EmitterList>(entity, {&emitter});
}

void ParticleSystem::unlink(const WorldEmitter& emitter) {
  EmitterList* list = lists_.find(emitter.mount.entity);
  if (list == nullptr) return;
  (emitter.previous != nullptr ? emitter.previous->next : list->first) = emitter.next;
  if (emitter.next != nullptr) emitter.next->previous = emitter.previous;
}

void ParticleSystem::find_joint(WorldEmitter& emitter) const {
  emitter.joint.reset();
  const Model* model =
      emitter.mount.joint.empty() ? nullptr : model_of(world_, emitter.mount.entity);
  if (model == nullptr) return;
  if (const std::optional<std::size_t> joint = model->find_joint(emitter.mount.joint)) {
    emitter.joint = static_cast<std::uint16_t>(*joint);
  }
}

void ParticleSystem::release(Owned<WorldEmitter>& emitter) {
  for (std::size_t i = 0; i < emitter->pool_count(); ++i) emitter->pool(i).clear();
  spares_[static_cast<std::size_t>(emitter->mount.effect)].push_back(std::move(emitter));
}

void ParticleSystem::count_finished(const Mount& mount, const ParticleCounts& counts) {
  const auto count_in = [&](auto& tally) {
    add_counts(tally.counts, {0, counts.spawned, counts.dropped});
  };
  with_tally({}, mount.cosmetic, count_in);
  if (lists_.find(mount.entity) != nullptr) with_tally(mount.entity, mount.cosmetic, count_in);
}

void ParticleSystem::retire(Owned<WorldEmitter>& emitter) {
  count_finished(emitter->mount, emitter->counts());
  unlink(*emitter);
  release(emitter);
}

Transform ParticleSystem::pose_of(const WorldEmitter& emitter) const {
  const Mount& mount = emitter.mount;
  if (!mount.entity) return mount.left_behind ? mount.last_pose : emitter.state.pose;
  const std::span<const Matrix> joints =
      emitter.joint ? joint_matrices(world_, mount.entity) : std::span<const Matrix>();
  Transform pose = emitter.joint && *emitter.joint < joints.size()
                       ? to_transform(world_matrix(world_, mount.entity) * joints[*emitter.joint])
                       : world_transform(world_, mount.entity);
  if (pose == emitter.state.pose || !is_finite(pose)) return emitter.state.pose;
  pose.rotation = normalize(pose.rotation);
  return pose;
}

void ParticleSystem::update(double dt) {
  if (emitters_.empty()) return;
  if (has_event_effects_) fire_on_events(dt);
  std::atomic<bool> any_finished = false;
  const std::size_t tasks = (emitters_.size() + emitters_per_task - 1) / emitters_per_task;
  WorldCore::of(world_).parallel_for(
      "animkiln: particles task", tasks, [&](std::size_t task, std::size_t /*worker*/) {
        const std::size_t begin = task * emitters_per_task;
        if (advance(begin, std::min(begin + emitters_per_task, emitters_.size()), dt)) {
          any_finished.store(true, std::memory_order_relaxed);
        }
      });
  if (any_finished.load(std::memory_order_relaxed)) remove_finished();
}

// Says whether any of the emitters has finished.
bool ParticleSystem::advance(std::size_t begin, std::size_t end, double dt) const {
  bool any_finished = false;
  for (std::size_t i = begin; i < end; ++i) {
    if (i + 3 * fetch_step < end)
      prefetch(emitters_[i + 3 * fetch_step].get(), sizeof(WorldEmitter));
    if (i + 2 * fetch_step < end) emitters_[i + 2 * fetch_step]->own.prefetch_index();
    if (i + fetch_step < end) {
      const WorldEmitter& ahead = *emitters_[i + fetch_step];
      ahead.own.prefetch_due(ahead.state.clock + dt + time_epsilon);
    }

    WorldEmitter& emitter = *emitters_[i];
    // An entity that is destroyed as its emitter stops got to its last place at that time.
    const double until_stop = emitter.state.stop_time - emitter.state.clock;
    emitter.advance(dt, pose_of(emitter),
                    emitter.mount.left_behind ? std::max(until_stop, 0.0) : dt);
    emitter.mount.left_behind = false;
    any_finished |= emitter.finished();
  }
  return any_finished;
}

void ParticleSystem::remove_finished() {
  WorldCore& core = WorldCore::of(world_);
  for (Owned<WorldEmitter>& emitter : emitters_) {
    if (!emitter->finished()) continue;
    if (const Mount& mount = emitter->mount; mount.primary) {
      const std::string_view name = core.assets.get(mount.effect)->name();
      core.events.push_back({mount.entity, EventType::finished, name, name, emitter->state.clock});
      if (mount.destroy_entity) world_.defer_destroy(mount.entity);
    }
    retire(emitter);
  }
  std::erase(emitters_, nullptr);
}

void ParticleSystem::on_destroy(Entity entity) {
  for (WorldEmitter* emitter = first_of(entity); emitter != nullptr; emitter = emitter->next) {
    emitter->mount.last_pose = pose_of(*emitter);
    emitter->mount.left_behind = true;
    orphan(*emitter);
  }
}

void ParticleSystem::rebind() {
  for (Owned<WorldEmitter>& emitter : emitters_) {
    const Effect* effect = library_.find(emitter->mount.effect);
    if (effect == nullptr) {
      retire(emitter);
      continue;
    }
    if (effect != emitter->effect) emitter->rebind(*effect, emitter->effect);
    note_needs(*effect);
    find_joint(*emitter);
  }
  std::erase(emitters_, nullptr);
  replaced_.clear();
}

void ParticleSystem::mark_assets(AssetMarker& marker) const {
  for (const Owned<WorldEmitter>& emitter : emitters_) {
    marker.mark(emitter->mount.effect, emitter->mount.cosmetic);
  }
}

void ParticleSystem::on_release(std::span<const AssetId> ids) {
  for (const AssetId id : ids) {
    if (const auto index = static_cast<std::size_t>(id); index < spares_.size())
      spares_[index].clear();
  }
  library_.release(ids);
}

void ParticleSystem::save(SnapshotWriter& out) const {
  out.write(total_);
  out.write(tallies_);
  for (const Owned<WorldEmitter>& emitter : emitters_) {
    if (emitter->mount.cosmetic) continue;
    out.write(emitter->pool_count());
    out.write(emitter->mount);
    out.write(emitter->state);
    for (std::size_t i = 0; i < emitter->pool_count(); ++i) {
      out.write(ParticleCounts{emitter->pool(i).size(), emitter->pool(i).spawned,
                               emitter->pool(i).dropped});
      out.write(emitter->pool(i).blocks());
    }
  }
  out.write(std::size_t{0});
}

void ParticleSystem::restore(SnapshotReader& in) {
  in.read(total_);
  in.read(tallies_);
  // Last first, so that each emitter tends to get its own memory back.
  for (std::size_t i = emitters_.size(); i-- > 0;) {
    if (!emitters_[i]->mount.cosmetic) release(emitters_[i]);
  }
  std::erase(emitters_, nullptr);

  std::size_t pools = 0;
  for (in.read(pools); pools > 0; in.read(pools)) {
    Mount mount;
    in.read(mount);
    WorldEmitter& emitter = acquire(mount.effect);
    emitter.mount = mount;
    emitter.effect = nullptr;  // Until `rebind`, which follows.
    in.read(emitter.state);
    emitter.offspring.resize(pools - 1);
    for (std::size_t i = 0; i < pools; ++i) {
      ParticleCounts counts;
      in.read(counts);
      emitter.pool(i).spawned = counts.spawned;
      emitter.pool(i).dropped = counts.dropped;
      emitter.pool(i).restore(counts.alive, [&](auto& blocks) { in.read(blocks); });
    }
  }

  for (EmitterList& list : lists_.components()) list = {};
  for (std::size_t i = emitters_.size(); i-- > 0;) {
    WorldEmitter& emitter = *emitters_[i];
    Mount& mount = emitter.mount;
    if (mount.cosmetic && !world_.alive(mount.entity)) orphan(emitter);
    // A cosmetic emitter that was started since gives way to the one that has come back.
    if (mount.cosmetic && mount.primary && primary_of(mount.entity) != nullptr) {
      emitter.stop(0);
      mount.primary = false;
    }
    link(emitter);
  }
}

}  // namespace animkiln::detail
