#include "runtime/src/graph/transitions.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace animkiln::detail {
namespace {

bool holds(const BoundController::Test& test, const Cells& cells, bool may_spend_triggers) {
  const float value = cells.parameter(test.parameter);
  switch (test.test) {
    case Comparison::above:
      return value > test.value;
    case Comparison::below:
      return value < test.value;
    case Comparison::is:
      return value == test.value;
    case Comparison::triggered:
      break;
  }
  return value != 0 && may_spend_triggers;
}

/// The seconds until the state reaches an exit time.
double wait_for(double exit_time, const TransitionQuery& query) {
  if (query.clock.cycle == 0) return 0;
  const double slack = time_epsilon * query.rate / query.clock.cycle;
  double ahead = exit_time - query.cycles;
  if (ahead < -slack && query.clock.repeats) ahead += std::ceil(-slack - ahead);
  if (ahead <= slack) return 0;
  return query.rate > 0 ? ahead * query.clock.cycle / query.rate
                        : std::numeric_limits<double>::infinity();
}

}  // namespace

DueTransition next_transition(const BoundController& controller, const Cells& cells,
                              const TransitionQuery& query) {
  DueTransition due;
  for (const BoundController::Edge& edge : controller.transitions) {
    const bool leaves_state =
        edge.from == BoundController::any_state ? edge.to != query.state : edge.from == query.state;
    if (!leaves_state || (query.timed_only && !edge.exit_time)) continue;
    const double wait = edge.exit_time ? wait_for(*edge.exit_time, query) : 0;
    if (wait > query.dt + time_epsilon) continue;
    if (due.edge != nullptr && wait >= due.wait - time_epsilon) continue;
    const auto passes = [&](const BoundController::Test& test) {
      return holds(test, cells, query.may_spend_triggers);
    };
    if (!std::all_of(edge.when.begin(), edge.when.end(), passes)) continue;
    due = {&edge, std::min(wait, query.dt)};
    if (wait == 0) break;
  }
  return due;
}

void spend_triggers(const BoundController::Edge& edge, Cells& cells) {
  for (const BoundController::Test& test : edge.when) {
    if (test.test == Comparison::triggered) *cells.find_parameter(test.parameter) = 0;
  }
}

}  // namespace animkiln::detail
