#pragma once

#include "runtime/src/graph/library.h"
#include "runtime/src/graph/nodes.h"

// Choosing a controller's next transition.
namespace animkiln::detail {

struct TransitionQuery {
  std::uint16_t state = 0;
  double cycles = 0;  ///< That the state has played.
  Reading clock;      ///< The state's.
  double rate = 1;    ///< The state's seconds to a second of the world; not negative.
  double dt = 0;
  bool timed_only = false;
  bool may_spend_triggers = true;
};

struct DueTransition {
  const BoundController::Edge* edge = nullptr;  ///< Null if none is due.
  double wait = 0;                              ///< At most the query's `dt`.
};

/// The earliest transition that holds within `dt`; of several at one moment, the first listed.
DueTransition next_transition(const BoundController& controller, const Cells& cells,
                              const TransitionQuery& query);

void spend_triggers(const BoundController::Edge& edge, Cells& cells);

}  // namespace animkiln::detail
