#include <animkiln/particles.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/sort.h"
#include "runtime/src/systems/particles/particle_system.h"

// Reading particles: all at once for a renderer, or one by one.
namespace animkiln {
namespace detail {
namespace {

constexpr std::size_t particles_per_task = 8192;

ParticleRun run_of(const Emitter& emitter, std::size_t index, std::size_t first, std::size_t most) {
  const SubEffect& sub_effect = emitter.effect->sub_effects[index];
  const ParticlePool& pool = emitter.pool(index);
  return {&sub_effect, &pool.blocks()[first / ParticlePool::lanes],
          std::min(pool.size() - first, most), emitter.state.clock,
          sub_effect.desc.space == ParticleSpace::local ? &emitter.state.pose : nullptr};
}

// Lists every pool in runs, and totals each batch in `offsets`.
void collect_runs(const ParticleSystem& system, FillScratch& scratch) {
  scratch.runs.clear();
  scratch.offsets.assign(system.library().batches().size(), 0);
  const auto emitters = system.emitters();
  // With room to spare, so that pools that swell and empty do not grow it.
  scratch.runs.reserve(std::bit_ceil(emitters.size()) + 256);
  for (std::size_t i = 0; i < emitters.size(); ++i) {
    prefetch(emitters[std::min(i + 8, emitters.size() - 1)].get(), sizeof(Emitter));
    const Emitter& emitter = *emitters[i];
    for (std::size_t index = 0; index < emitter.pool_count(); ++index) {
      for (std::size_t first = 0; first < emitter.pool(index).size(); first += particles_per_task) {
        const ParticleRun& run =
            scratch.runs.emplace_back(run_of(emitter, index, first, particles_per_task));
        scratch.offsets[run.sub_effect->batch] += run.count;
      }
    }
  }
}

// Turns the batches' totals into their places in the buffer, and lists those that have any.
std::size_t lay_out_batches(const ParticleSystem& system, std::span<const ParticleInstance> buffer,
                            FillScratch& scratch) {
  scratch.batches.clear();
  scratch.batches.reserve(scratch.offsets.size());
  std::size_t used = 0;
  for (std::size_t i = 0; i < scratch.offsets.size(); ++i) {
    const std::size_t count =
        std::min(std::exchange(scratch.offsets[i], used), buffer.size() - used);
    if (count == 0) continue;
    scratch.batches.emplace_back(system.library().batches()[i]).instances =
        buffer.subspan(used, count);
    used += count;
  }
  return used;
}

void write_runs(const World& world, std::span<ParticleInstance> out, FillScratch& scratch) {
  scratch.task_starts.clear();
  scratch.task_starts.reserve(scratch.runs.capacity() + 1);
  if (out.empty()) return;  // It may be null, and the kernel looks ahead of what it writes.
  std::size_t in_task = particles_per_task;
  for (std::size_t i = 0; i < scratch.runs.size(); ++i) {
    ParticleRun& run = scratch.runs[i];
    std::size_t& offset = scratch.offsets[run.sub_effect->batch];
    run.count = std::min(run.count, out.size() - offset);
    run.out = out.data() + offset;
    offset += run.count;
    if (in_task >= particles_per_task) {
      scratch.task_starts.push_back(i);
      in_task = 0;
    }
    in_task += run.count;
  }
  scratch.task_starts.push_back(scratch.runs.size());
  detail::WorldCore::of(world).parallel_for(
      "animkiln: fill particles task", scratch.task_starts.size() - 1,
      [&](std::size_t task, std::size_t /*worker*/) {
        const std::size_t begin = scratch.task_starts[task];
        write_instances(
            std::span(scratch.runs).subspan(begin, scratch.task_starts[task + 1] - begin));
      });
}

// Calls `visit(index, particle)` for each particle of a pool, last first, so it may remove that
// one.
template <class Visit>
void for_each_particle(const Emitter& emitter, std::size_t index, Visit visit) {
  std::array<ParticleInstance, 64> instances;
  const ParticlePool& pool = emitter.pool(index);
  for (std::size_t end = pool.size(); end > 0;) {
    const std::size_t first = (end - 1) / instances.size() * instances.size();
    ParticleRun run = run_of(emitter, index, first, end - first);
    run.out = instances.data();
    write_instances({&run, 1});
    while (end > first) {
      const Trajectory path = pool.get(--end);
      visit(end, Particle{instances[end - first], std::max(run.now - path.birth, 0.0),
                          run.sub_effect->lifetime(path.key)});
    }
  }
}

}  // namespace

std::size_t kill_particles(World& world, std::optional<Entity> entity, ParticlePredicate predicate,
                           void* context) {
  std::size_t killed = 0;
  const auto kill_in = [&](Emitter& emitter) {
    for (std::size_t index = 0; index < emitter.pool_count(); ++index) {
      for_each_particle(emitter, index, [&](std::size_t place, const Particle& particle) {
        if (!predicate(context, particle)) return;
        emitter.pool(index).remove(place);
        ++killed;
      });
    }
  };
  const ParticleSystem* system = find_system<ParticleSystem>(world);
  if (system == nullptr) return 0;
  if (entity) {
    for (WorldEmitter* each = system->first_of(*entity); each != nullptr; each = each->next)
      kill_in(*each);
  } else {
    for (const auto& emitter : system->emitters()) kill_in(*emitter);
  }
  return killed;
}

}  // namespace detail

std::span<const ParticleBatch> fill_particles(World& world, std::span<ParticleInstance> buffer,
                                              const FillOptions& options) {
  auto* installed = detail::find_system<detail::ParticleSystem>(world);
  if (installed == nullptr) return {};
  detail::ParticleSystem& system = *installed;
  detail::FillScratch& scratch = system.fill_scratch;
  detail::collect_runs(system, scratch);
  const std::size_t used = detail::lay_out_batches(system, buffer, scratch);
  if (!options.sort_from || !is_finite(*options.sort_from)) {
    detail::write_runs(world, buffer.first(used), scratch);
    return scratch.batches;
  }

  // Room for twice as many, so that a steady count soon stops growing it.
  if (scratch.unsorted.size() < used) scratch.unsorted.resize(std::min(2 * used, buffer.size()));
  scratch.sorter.reserve(scratch.unsorted.size());
  const std::span<ParticleInstance> unsorted = std::span(scratch.unsorted).first(used);
  detail::write_runs(world, unsorted, scratch);
  std::size_t first = 0;
  for (const ParticleBatch& batch : scratch.batches) {
    const std::size_t count = batch.instances.size();
    scratch.sorter.sort(unsorted.subspan(first, count), *options.sort_from,
                        buffer.subspan(first, count));
    first += count;
  }
  return scratch.batches;
}

std::vector<Particle> list_particles(const World& world, Entity entity) {
  // Births within a microsecond count as one time, and there the keys decide, so that the order
  // does not depend on how the time was cut.
  detail::Vector<std::tuple<double, std::uint32_t, std::size_t>> order;
  detail::Vector<Particle> found;
  const auto* system = detail::find_system<detail::ParticleSystem>(world);
  if (system == nullptr) return {};
  for (const detail::WorldEmitter* each = system->first_of(entity); each != nullptr;
       each = each->next) {
    for (std::size_t index = 0; index < each->pool_count(); ++index) {
      detail::for_each_particle(*each, index, [&](std::size_t place, const Particle& particle) {
        order.emplace_back(-particle.age, each->pool(index).get(place).key, found.size());
        found.push_back(particle);
      });
    }
  }
  detail::sort(order);
  for (std::size_t i = 1; i < order.size(); ++i) {
    const double before = std::get<0>(order[i - 1]);
    if (std::get<0>(order[i]) - before < time_epsilon) std::get<0>(order[i]) = before;
  }
  detail::sort(order);

  std::vector<Particle> sorted;
  sorted.reserve(found.size());
  for (const auto& entry : order) sorted.push_back(found[std::get<2>(entry)]);
  return sorted;
}

}  // namespace animkiln
