#pragma once

#include <animkiln/sequence.h>
#include <animkiln/world.h>

#include <cstdint>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/systems/followers/homing.h"
#include "runtime/src/systems/sequences/schedule.h"

namespace animkiln::detail {

/// One entity's way through a sequence.
struct SequenceRun {
  double time = 0;   ///< In the sequence's own seconds.
  double delay = 0;  ///< In the world's.
  double speed = 1;
  std::uint64_t seed = 0;
  HomingTarget source;
  HomingTarget target;
  AssetId sequence{};
  AssetId model{};
  std::uint32_t marks_done = 0;
  std::uint32_t marks_due = 0;  ///< Those from `marks_done` up to here fall in this update.
  std::uint64_t started = 0;

  /// How long before the end of this update a time of the sequence was, in the world's seconds.
  double age_of(double at) const { return time > at ? (time - at) / speed : 0; }
  std::uint32_t marks_reached(const Schedule& schedule) const;
  /// A play step's options, in the world's seconds.
  PlayOptions play_options(const StepView& step) const;
};

/// Does the work of a run's due marks in order of time, and advances the entity's tweens, follower
/// and skeleton between them. Property clips and flipbooks have been played by then. `trace` may be
/// null.
void run_due_steps(World& world, Entity entity, const SequenceRun& run, const Schedule& schedule,
                   double dt, Vector<StepTrace>* trace);

StepTrace trace_of(const World& world, Entity entity, const SequenceRun& run,
                   const Schedule& schedule, const Mark& mark, StepPhase phase);

}  // namespace animkiln::detail
