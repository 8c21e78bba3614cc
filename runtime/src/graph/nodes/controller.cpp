#include "runtime/src/graph/nodes/controller.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/nodes/crossfade.h"

// A state machine: `detail` is its state, `time` the cycles spent in it, and its input that state's
// node.
namespace animkiln::detail {
namespace {

/// Keeps a long update from hanging.
constexpr std::size_t max_transitions = 1 << 16;

// As a fade is interrupted, a controller briefly holds two crossfades, the outgoing states, the
// interrupted one and the new one. Each state may be a blend, which takes two records.
constexpr std::size_t records_for_states = 2 + 2 * (max_fading_out + 2);

struct TransitionQuery {
  std::uint16_t state = 0;
  double cycles = 0;   ///< That the state has played.
  ClockReading clock;  ///< The state's.
  double rate = 1;     ///< The state's seconds to a second of the world; not negative.
  double dt = 0;
  bool timed_only = false;
  bool may_spend_triggers = true;
};

struct DueTransition {
  const BoundController::Edge* edge = nullptr;  ///< Null if none is due.
  double wait = 0;                              ///< At most the query's `dt`.
};

bool holds(const BoundController::Test& test, const NodeRecords& records, bool may_spend_triggers) {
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

/// The earliest transition that holds within `dt`; of several at one time, the first listed.
DueTransition next_transition(const BoundController& controller, const NodeRecords& records,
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
      return holds(test, records, query.may_spend_triggers);
    };
    if (!std::all_of(edge.when.begin(), edge.when.end(), passes)) continue;
    due = {&edge, std::min(wait, query.dt)};
    if (wait == 0) break;
  }
  return due;
}

void spend_triggers(const BoundController::Edge& edge, NodeRecords& records) {
  for (const BoundController::Test& test : edge.when) {
    if (test.test == Comparison::triggered) *records.find_parameter(test.parameter) = 0;
  }
}

std::size_t undeclared_parameters(const Playback& playback, std::uint32_t asset) {
  const auto is_undeclared = [&](const BoundController::Parameter& parameter) {
    return playback.records.find_parameter(parameter.name) == nullptr;
  };
  return std::ranges::count_if(playback.library.get<BoundController>(asset).parameters,
                               is_undeclared);
}

void declare_parameters(NodeRecords& records, const BoundController& controller) {
  for (const BoundController::Parameter& parameter : controller.parameters) {
    if (records.find_parameter(parameter.name) == nullptr) {
      records.add_parameter(parameter.name, parameter.value);
    }
  }
}

/// It needs no room of its own.
void enter_state(const Playback& playback, RecordId id, std::uint16_t state, double fade) {
  NodeRecord& record = playback.records[id];
  const BoundController::State& bound =
      playback.library.get<BoundController>(record.asset).states[state];
  const RecordId node = make_node(playback, bound.play, bound.options);
  if (record.first == no_record) {
    record.first = node;
  } else {
    fade_to(playback.records, record.first, node, fade);
  }
  record.detail = state;
  record.time = 0;
}

void start_controller(const Playback& playback, RecordId id, const PlayOptions& /*options*/) {
  const auto& controller = playback.library.get<BoundController>(playback.records[id].asset);
  declare_parameters(playback.records, controller);
  playback.mixer.invalidate();
  enter_state(playback, id, controller.start, 0);
}

RootMotionDelta advance_controller(Advancer& advancer, RecordId id, const Interval& whole) {
  NodeRecords& records = advancer.records;
  NodeRecord& record = records[id];
  const auto& bound = advancer.library.get<BoundController>(record.asset);
  Interval interval = whole;
  RootMotionDelta delta;
  // States that take no time could pass to each other for ever.
  std::size_t at_once = 0;
  for (std::size_t fired = 0;; ++fired) {
    const RecordId state = faded_in(records, record.first);
    const TransitionQuery query{.state = record.detail,
                                .cycles = record.time,
                                .clock = read_clock(advancer.playback, state),
                                .rate = std::abs(interval.rate * records[state].speed),
                                .dt = interval.dt,
                                .timed_only = at_once > 0,
                                .may_spend_triggers = !interval.is(Interval::fading_out)};
    const bool may_fire = at_once < bound.states.size() && fired < max_transitions;
    const DueTransition due = may_fire ? next_transition(bound, records, query) : DueTransition{};
    const double wait = due.edge != nullptr ? due.wait : interval.dt;
    if (wait > 0) delta.append(advancer.advance(record.first, interval.first(wait)));
    if (query.clock.cycle > 0) record.time += wait * query.rate / query.clock.cycle;
    if (due.edge == nullptr) return delta;

    spend_triggers(*due.edge, records);
    enter_state(advancer.playback, id, due.edge->to, due.edge->fade);
    at_once = wait > 0 ? 0 : at_once + 1;
    interval = interval.after(wait);
    if (wait > 0 && interval.dt <= time_epsilon) return delta;
  }
}

void seek_controller(const Playback& playback, RecordId id, double value, ClockUnit unit) {
  NodeRecord& record = playback.records[id];
  set_clock(playback, record.first, value, unit);
  const double phase = read_clock(playback, id).phase;
  record.time =
      playback.records[faded_in(playback.records, record.first)].backwards ? 1 - phase : phase;
}

void repair_controller(const Playback& playback, RecordId id, const Reload& /*reload*/) {
  NodeRecords& records = playback.records;
  const auto& controller = playback.library.get<BoundController>(records[id].asset);
  if (controller.view == nullptr ||
      !records.reserve(undeclared_parameters(playback, records[id].asset))) {
    return records.make_empty(id);
  }
  declare_parameters(records, controller);
  const BoundController::State& state = controller.states[records[id].detail];
  if (state.play.kind == RecordKind::empty) return enter_state(playback, id, controller.start, 0);

  NodeRecord& current = records[faded_in(records, records[id].first)];
  const bool is_clip = current.kind == RecordKind::clip;
  if (NodeSource{current.kind, current.asset} == state.play &&
      (!is_clip || current.detail == stored_loop(state.options))) {
    current.speed = state.options.speed;
    return;
  }
  const double cycles = records[id].time;
  enter_state(playback, id, records[id].detail, 0);
  set_clock(playback, id, cycles, ClockUnit::cycles);
}

}  // namespace

std::string_view state_name(const Library& library, const NodeRecord& record) {
  if (record.kind != RecordKind::controller) return {};
  return library.get<BoundController>(record.asset).states[record.detail].name;
}

constinit const NodeOps controller_node{
    .listed_as = NodeKind::controller,
    .inputs = Inputs::single,
    .reserved_inputs = records_for_states,
    .advance = advance_controller,
    .seek = seek_controller,
    .repair = repair_controller,
    .start = start_controller,
    .records_to_start = undeclared_parameters,
    .asset_kind = Controller::asset_kind,
    .open = open_view<Controller>,
    .make_bound = []() -> Owned<BoundAsset> { return make_owned<BoundController>(); },
    .list_parameters = list_controller_parameters,
};

}  // namespace animkiln::detail
