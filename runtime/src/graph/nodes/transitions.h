#pragma once

#include "runtime/src/graph/nodes/controller.h"

// Which of a controller's transitions comes next.
namespace animkiln::detail {

struct TransitionQuery {
  std::uint16_t state = 0;
  RecordId node = no_record;  ///< The state's.
  double cycles = 0;          ///< That the state has played.
  ClockReading clock;         ///< The state's.
  double outer_rate = 1;      ///< The controller's seconds to a second of the world.
  double rate = 1;            ///< The state's; not negative.
  double now = 0;             ///< In the world's time.
  double dt = 0;
  bool timed_only = false;
  bool may_spend_triggers = true;
  bool has_windows = true;  ///< They are closed while it has no weight, or is fading out.
};

struct DueTransition {
  /// Null if none is due before `wait` is over. If that is short of `dt`, ask again then.
  const BoundController::Edge* edge = nullptr;
  double wait = 0;  ///< At most the query's `dt`.
};

/// The earliest transition that holds within `dt`; of several at one time, the first listed.
DueTransition next_transition(const Playback& playback, const BoundController& controller,
                              const TransitionQuery& query);

}  // namespace animkiln::detail
