#include "runtime/src/graph/nodes/transitions.h"

#include <algorithm>
#include <cmath>

#include "runtime/src/graph/playing_clips.h"
#include "runtime/src/graph/windows.h"

namespace animkiln::detail {
namespace {

constexpr double not_due = std::numeric_limits<double>::infinity();

bool holds(const BoundController::Test& test, NodeRecords& records, const TransitionQuery& query,
           double wait) {
  const float value = records.parameter(test.parameter);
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
  if (value == 0 || !query.may_spend_triggers) return false;
  return !test.within || query.now + wait - records.find_parameter(test.parameter)->set_time() <=
                             *test.within + time_epsilon;
}

/// The seconds until the state reaches an exit time.
double wait_for(double exit_time, const TransitionQuery& query) {
  if (query.clock.cycle == 0) return 0;
  const double slack = time_epsilon * query.rate / query.clock.cycle;
  double ahead = exit_time - query.cycles;
  if (ahead < -slack && query.clock.repeats) ahead += std::ceil(-slack - ahead);
  if (ahead <= slack) return 0;
  return query.rate > 0 ? ahead * query.clock.cycle / query.rate : not_due;
}

/// The seconds, from `after` on, until a window of the state is open. Lowers `horizon` to where a
/// clip's pace changes, past which the answer is a guess.
double wait_for(Name window, double after, const Playback& playback, const TransitionQuery& query,
                double& horizon) {
  double wait = not_due;
  const auto visit = [&](const PlayingClip& playing, const Inherited& from) {
    for (const Window& each : playing.clip.windows) {
      if (each.name != window || playing.weight <= 0) continue;
      const double rate = from.running ? playing.rate : 0;
      wait =
          std::min(wait, next_opening(each, playing.timeline, playing.position, rate, after).begin);
      if (rate != 0) horizon = std::min(horizon, playing.steady_for / query.rate);
    }
  };
  if (query.has_windows) for_each_clip(playback, query.node, {.rate = query.outer_rate}, visit);
  return wait;
}

}  // namespace

DueTransition next_transition(const Playback& playback, const BoundController& controller,
                              const TransitionQuery& query) {
  DueTransition due{nullptr, query.dt};
  double horizon = not_due;
  for (const BoundController::Edge& edge : controller.transitions) {
    const bool leaves_state =
        edge.from == BoundController::any_state ? edge.to != query.state : edge.from == query.state;
    if (!leaves_state || (query.timed_only && !edge.exit_time && edge.during.empty())) continue;
    double wait = edge.exit_time ? wait_for(*edge.exit_time, query) : 0;
    const auto is_first_to_hold = [&] {
      if (wait > query.dt + time_epsilon) return false;
      if (due.edge != nullptr && wait >= due.wait - time_epsilon) return false;
      return std::ranges::all_of(edge.when, [&](const BoundController::Test& test) {
        return holds(test, playback.records, query, wait);
      });
    };
    if (!is_first_to_hold()) continue;
    if (!edge.during.empty()) {
      const double open = wait_for(edge.during, wait, playback, query, horizon);
      // A looping state offers its exit time only for a moment.
      if (open > wait && edge.exit_time && query.clock.repeats) continue;
      wait = open;
      if (!is_first_to_hold()) continue;
    }
    due = {&edge, std::min(wait, query.dt)};
    if (wait == 0) break;
  }
  return horizon < due.wait - time_epsilon ? DueTransition{nullptr, horizon} : due;
}

}  // namespace animkiln::detail
