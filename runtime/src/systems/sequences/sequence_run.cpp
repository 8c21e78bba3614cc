#include "runtime/src/systems/sequences/sequence_run.h"

#include <animkiln/hierarchy.h>
#include <animkiln/particles.h>

#include <algorithm>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/math/seeds.h"
#include "runtime/src/systems/followers/follower_system.h"
#include "runtime/src/systems/particles/particle_system.h"
#include "runtime/src/systems/play/playables.h"
#include "runtime/src/systems/scenes/scene_instance.h"
#include "runtime/src/systems/stepping/stepper.h"
#include "runtime/src/systems/tweens/tween_system.h"

namespace animkiln::detail {
namespace {

template <class Options>
Options at_speed(Options options, double speed) {
  options.duration /= speed;
  options.delay /= speed;
  return options;
}

class StepRunner {
 public:
  StepRunner(World& world, Entity entity, const SequenceRun& run, double dt)
      : world_(world),
        core_(WorldCore::of(world)),
        tweens_(use_system<TweenSystem>(world)),
        followers_(use_system<FollowerSystem>(world)),
        entity_(entity),
        run_(run),
        played_(world.get<Transform>(entity)),
        dt_(dt),
        stepper_(world, entity, dt) {}

  void advance_to(double age) { stepper_.advance_to(age); }

  /// False if the step could not do its work.
  bool start(const ScheduledStep& scheduled, const Mark& mark) {
    const StepView& step = scheduled.step;
    if (step.type == StepType::event) report(scheduled, mark);
    if (step.type == StepType::follow) start_follower(scheduled, mark);
    if (scheduled.skeletal) {
      return play_interned(world_, entity_, scheduled.asset, run_.play_options(step)).ok();
    }
    if (step.type == StepType::play) yield_to_clip(scheduled);
    if (step.type == StepType::tween) return begin_tween(step.tween);
    return step.type != StepType::burst || fire(scheduled);
  }

 private:
  void report(const ScheduledStep& scheduled, const Mark& mark) {
    core_.events.push_back({.entity = entity_,
                            .name = scheduled.name,
                            .clip = scheduled.sequence,
                            .time = mark.time,
                            .value = scheduled.step.value,
                            .age = stepper_.age()});
  }

  void start_follower(const ScheduledStep& scheduled, const Mark& mark) {
    const FollowOptions& options = scheduled.step.follow.options;
    HomingState homing =
        homing_of(world_, entity_, scheduled.source, scheduled.target, {run_.source, run_.target});
    homing.seed = options.seed.value_or(derive_seed(run_.seed, mark.step));
    followers_.start(entity_, scheduled.asset, at_speed(options, run_.speed), homing,
                     stepper_.age());
  }

  bool begin_tween(TweenDesc tween) {
    tween.options = at_speed(tween.options, run_.speed);
    const Transform before = world_.get<Transform>(entity_);
    if (!start_tween(world_, entity_, tween)) return false;
    tweens_.advance_entity(entity_, 0, stepper_.age());
    notify_if_teleported(world_, entity_, before, stepper_.age());
    return true;
  }

  /// The clip has played to the end of the update already, and earlier steps have just written over
  /// what it left. One that is due at the very end of the update, or later, has yet to begin.
  void yield_to_clip(const ScheduledStep& scheduled) {
    if (scheduled.step.play.delay / run_.speed >= stepper_.age() - time_epsilon) return;
    const TransformParts parts = scheduled.animates;
    Transform& transform = world_.get<Transform>(entity_);
    if (parts.position) transform.position = played_.position;
    if (parts.rotation) transform.rotation = played_.rotation;
    if (parts.scale) transform.scale = played_.scale;
  }

  bool fire(const ScheduledStep& scheduled) {
    const BurstOptions options{.delay = dt_ - stepper_.age(), .count = scheduled.step.count};
    const ParticleEffect& effect = *core_.assets.get<ParticleEffect>(scheduled.asset);
    if (!burst(world_, entity_, effect, options)) return false;
    // The entity has got to this time, but a parent keeps its own pace.
    if (!parent_of(world_, entity_)) {
      date_latest_burst(world_, entity_, stepper_.age());
    }
    return true;
  }

  World& world_;
  WorldCore& core_;
  TweenSystem& tweens_;
  FollowerSystem& followers_;
  Entity entity_;
  const SequenceRun& run_;
  Transform played_;
  double dt_;
  EntityStepper stepper_;
};

}  // namespace

std::uint32_t SequenceRun::marks_reached(const Schedule& schedule) const {
  if (started == 0) return 0;
  const double reach = time + time_epsilon * speed;
  const auto after = std::partition_point(schedule.marks.begin(), schedule.marks.end(),
                                          [&](const Mark& mark) { return mark.time <= reach; });
  return static_cast<std::uint32_t>(after - schedule.marks.begin());
}

PlayOptions SequenceRun::play_options(const StepView& step) const {
  PlayOptions options = step.play;
  options.delay /= speed;
  options.fade /= speed;
  options.speed *= static_cast<float>(speed);
  return options;
}

void run_due_steps(World& world, Entity entity, const SequenceRun& run, const Schedule& schedule,
                   double dt, Vector<StepTrace>* trace) {
  StepRunner runner(world, entity, run, dt);
  for (std::uint32_t i = run.marks_done; i < run.marks_due; ++i) {
    const Mark& mark = schedule.marks[i];
    const auto note = [&](StepPhase phase) {
      if (trace != nullptr) trace->push_back(trace_of(world, entity, run, schedule, mark, phase));
    };
    runner.advance_to(run.age_of(mark.time));
    note(mark.phase);
    if (mark.phase == StepPhase::start && !runner.start(schedule.steps[mark.step], mark)) {
      note(StepPhase::failed);
    }
  }
  const bool destroyed = schedule.destroys && run.marks_due == schedule.marks.size();
  if (!destroyed) runner.advance_to(0);
}

StepTrace trace_of(const World& world, Entity entity, const SequenceRun& run,
                   const Schedule& schedule, const Mark& mark, StepPhase phase) {
  const ScheduledStep& scheduled = schedule.steps[mark.step];
  return {.entity = entity,
          .sequence = scheduled.sequence,
          .step = mark.step,
          .depth = scheduled.depth,
          .type = scheduled.step.type,
          .phase = phase,
          .name = scheduled.name,
          .time = world.time() - run.age_of(mark.time)};
}

}  // namespace animkiln::detail
