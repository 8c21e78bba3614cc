#include "runtime/src/systems/sequences/sequence_system.h"

#include <animkiln/character.h>

#include <algorithm>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/scene/checks.h"
#include "runtime/src/systems/followers/follower_system.h"
#include "runtime/src/systems/play/playables.h"
#include "runtime/src/systems/scenes/scene_instance.h"
#include "runtime/src/systems/sequences/expiry_system.h"
#include "runtime/src/systems/stepping/mover.h"
#include "runtime/src/systems/tweens/tween_system.h"

namespace animkiln {
namespace detail {

SequenceSystem::SequenceSystem(World& world) : world_(world), runs_(world.pool<SequenceRun>()) {
  use_system<TweenSystem>(world);
  use_system<FollowerSystem>(world);
  use_system<ExpirySystem>(world);
  WorldCore::of(world).schedule<&SequenceSystem::start_plays>(Phase::sequence_clocks, this,
                                                              "animkiln: sequence clocks");
  WorldCore::of(world).schedule<&SequenceSystem::perform_unguided>(Phase::sequence_steps, this,
                                                                   "animkiln: sequence steps");
  WorldCore::of(world).schedule<&SequenceSystem::update>(Phase::homing_sequence_steps, this,
                                                         "animkiln: homing sequence steps");
}

Result<> SequenceSystem::prepare(AssetId sequence, AssetId model) {
  if (schedules_.contains({sequence, model})) return {};
  const AssetTable& assets = WorldCore::of(world_).assets;
  const auto* view = assets.get<Sequence>(sequence);
  if (view == nullptr) return assets.lost(sequence);
  Result<Schedule> schedule = make_schedule(world_, *view, assets.get<Model>(model));
  if (!schedule) return schedule.error();

  FlightSolver& solver = use_system<FollowerSystem>(world_).solver();
  for (const ScheduledStep& step : schedule->steps) {
    if (const auto* spline = assets.get<Spline>(step.asset)) solver.reserve(*spline);
  }
  schedules_.emplace(std::pair(sequence, model), *std::move(schedule));
  return {};
}

const Schedule& SequenceSystem::schedule_of(const SequenceRun& run) const {
  return schedules_.find({run.sequence, run.model})->second;
}

Result<> SequenceSystem::start(Entity entity, const Sequence& sequence,
                               const SequenceOptions& options) {
  for (const Entity named : {options.source, options.target}) {
    if (named && !world_.alive(named)) return sequence.error("has a stale source or target");
  }
  if (!world_.alive(entity)) return sequence.error("cannot run on a stale entity");
  if (!is_time(options.speed) || !is_time(options.delay)) {
    return sequence.error("cannot run with a speed or a delay that is negative or not finite");
  }

  WorldCore& core = WorldCore::of(world_);
  const Model* model = model_of(world_, entity);
  SequenceRun run{.delay = options.delay,
                  .speed = options.speed,
                  .sequence = core.assets.intern(sequence),
                  .model = model != nullptr ? core.assets.intern(*model) : AssetId::none};
  if (Result<> prepared = prepare(run.sequence, run.model); !prepared) return prepared;

  const HomingState usual = default_homing(world_, entity);
  run.source = options.source ? HomingTarget::of(world_, options.source) : usual.source;
  run.target = options.target ? HomingTarget::of(world_, options.target) : usual.target;
  run.seed = options.seed ? *options.seed : use_system<FollowerSystem>(world_).next_seed();
  if (!world_.has<Transform>(entity)) world_.add<Transform>(entity);
  world_.add(entity, run);
  return {};
}

void SequenceSystem::start_play(Entity entity, const SequenceRun& run, const Schedule& schedule,
                                const Mark& mark, double dt) {
  const ScheduledStep& scheduled = schedule.steps[mark.step];
  PlayOptions options = run.play_options(scheduled.step);
  options.delay += std::max(dt - run.age_of(mark.time), 0.0);
  if (!play_interned(world_, entity, scheduled.asset, options) && tracing_) {
    failed_plays_.push_back(trace_of(world_, entity, run, schedule, mark, StepPhase::failed));
  }
}

void SequenceSystem::start_plays(double dt) {
  failed_plays_.clear();
  for (std::size_t row = 0; row < runs_.size(); ++row) {
    SequenceRun& run = runs_.components()[row];
    const double waited = std::min(run.delay, dt);
    run.delay -= waited;
    if (run.delay > time_epsilon || run.speed == 0) continue;
    run.time += (dt - waited) * run.speed;
    run.started = 1;

    const Schedule& schedule = schedule_of(run);
    run.marks_due = run.marks_reached(schedule);
    if (run.marks_due != run.marks_done) world_.add<Stepped>(runs_.entities()[row]);
    for (std::uint32_t i = run.marks_done; i < run.marks_due; ++i) {
      const Mark& mark = schedule.marks[i];
      const ScheduledStep& scheduled = schedule.steps[mark.step];
      if (mark.phase == StepPhase::start && scheduled.step.type == StepType::play &&
          scheduled.asset != AssetId::none && !scheduled.skeletal) {
        start_play(runs_.entities()[row], run, schedule, mark, dt);
      }
    }
  }
}

void SequenceSystem::finish(Entity entity, const SequenceRun& run, const Schedule& schedule,
                            double dt) {
  const std::string_view name = WorldCore::of(world_).assets.get(run.sequence)->name();
  const double age = std::min(run.age_of(schedule.duration), dt);
  WorldCore::of(world_).events.push_back({.entity = entity,
                                          .type = EventType::finished,
                                          .name = name,
                                          .clip = name,
                                          .time = schedule.duration,
                                          .age = age});
  world_.defer_remove<SequenceRun>(entity);
  if (!schedule.destroys) return;
  const auto expire = [&](Entity each) { use_system<ExpirySystem>(world_).expire(each, age, dt); };
  expire(entity);
  for_each_scene_attachment(world_, entity, expire);
}

void SequenceSystem::perform(bool homing, double dt) {
  for (std::size_t row = 0; row < runs_.size(); ++row) {
    SequenceRun& run = runs_.components()[row];
    if (homing) {
      run.source.refresh(world_);
      run.target.refresh(world_);
    }
    if (run.marks_due == run.marks_done) continue;
    const Schedule& schedule = schedule_of(run);
    if ((schedule.homes || HomingState{run.source, run.target}.homes()) != homing) continue;
    run_due_steps(world_, runs_.entities()[row], run, schedule, dt, tracing_ ? &trace_ : nullptr);
  }
}

void SequenceSystem::perform_unguided(double dt) {
  trace_.clear();
  perform(false, dt);
}

void SequenceSystem::update(double dt) {
  perform(true, dt);
  for (std::size_t row = 0; row < runs_.size(); ++row) {
    const Entity entity = runs_.entities()[row];
    SequenceRun& run = runs_.components()[row];
    if (run.started == 0) continue;
    const Schedule& schedule = schedule_of(run);
    if (run.marks_due != run.marks_done) {
      run.marks_done = run.marks_due;
      world_.remove<Stepped>(entity);
    }
    if (run.marks_done == schedule.marks.size()) finish(entity, run, schedule, dt);
  }

  for (const StepTrace& failure : failed_plays_) {
    const auto start = std::find_if(trace_.begin(), trace_.end(), [&](const StepTrace& row) {
      return row.entity == failure.entity && row.step == failure.step;
    });
    if (start != trace_.end()) trace_.insert(start + 1, failure);
  }
}

// A run keeps its clock, so the steps that the new schedule puts behind it count as done.
void SequenceSystem::rebind() {
  for (std::size_t row = runs_.size(); row-- > 0;) {
    SequenceRun& run = runs_.components()[row];
    if (prepare(run.sequence, run.model)) {
      run.marks_done = run.marks_reached(schedule_of(run));
      run.marks_due = run.marks_done;
    } else {
      world_.remove<SequenceRun>(runs_.entities()[row]);
    }
  }
}

void SequenceSystem::mark_assets(AssetMarker& marker) const {
  for (const SequenceRun& run : runs_.components()) {
    marker.mark(run.sequence);
    marker.mark(run.model);
  }
}

void SequenceSystem::on_release(std::span<const AssetId> /*ids*/) {
  const AssetTable& assets = WorldCore::of(world_).assets;
  std::erase_if(schedules_, [&](const auto& entry) {
    return assets.is_free(entry.first.first) || assets.is_free(entry.first.second);
  });
}

void SequenceSystem::save(SnapshotWriter& out) const { out.write(runs_); }

void SequenceSystem::restore(SnapshotReader& in) {
  in.read(runs_);
  trace_.clear();
}

}  // namespace detail

Result<> run_sequence(World& world, Entity entity, const Sequence& sequence,
                      const SequenceOptions& options) {
  return detail::use_system<detail::SequenceSystem>(world).start(entity, sequence, options);
}

void stop_sequence(World& world, Entity entity) {
  if (detail::expect_alive(world, entity, "stop_sequence"))
    world.remove<detail::SequenceRun>(entity);
}

std::optional<double> sequence_time(const World& world, Entity entity) {
  const auto* run = world.find<detail::SequenceRun>(entity);
  return run != nullptr ? std::optional(run->time) : std::nullopt;
}

void trace_sequences(World& world, bool enabled) {
  detail::use_system<detail::SequenceSystem>(world).set_tracing(enabled);
}

std::span<const StepTrace> sequence_trace(const World& world) {
  const auto* system = detail::find_system<detail::SequenceSystem>(world);
  return system != nullptr ? system->trace() : std::span<const StepTrace>();
}

}  // namespace animkiln
