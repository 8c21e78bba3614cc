#pragma once

#include <animkiln/model.h>
#include <animkiln/name.h>
#include <animkiln/sequence.h>
#include <animkiln/world.h>

#include <cstdint>
#include <string_view>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/scene/views.h"

namespace animkiln::detail {

/// The parts of a `Transform` that a property clip animates.
struct TransformParts {
  bool position = false;
  bool rotation = false;
  bool scale = false;
};

/// A step with its names resolved and its times worked out. Its strings lie in the bundle.
struct ScheduledStep {
  StepView step;
  std::string_view sequence;
  std::string_view name;
  std::uint32_t depth = 0;
  AssetId asset{};  ///< None for a play whose sequence has been laid out in its place.
  Name source;
  Name target;
  TransformParts animates;
  bool skeletal = false;  ///< It plays on the entity's animator.
};

struct Mark {
  double time = 0;
  std::uint32_t step = 0;
  StepPhase phase = StepPhase::start;
};

/// A sequence laid out in time. The length of every step is known before it runs, so where a run
/// stands follows from its clock alone, however that was cut into updates.
struct Schedule {
  Vector<ScheduledStep> steps;  ///< In the order written.
  Vector<Mark> marks;           ///< By time, and then in the order written.
  double duration = 0;
  bool destroys = false;  ///< Its last mark is the end of a `destroy`.
  bool homes = false;     ///< A follow step names a source or a target.
};

/// `model` is that of the entity that is to run it, or null.
Result<Schedule> make_schedule(World& world, const Sequence& sequence, const Model* model);

}  // namespace animkiln::detail
