#include "runtime/src/graph/nodes/controller.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/nodes/crossfade.h"
#include "runtime/src/graph/nodes/transitions.h"

// A state machine: `detail` is its state, `time` the cycles spent in it, and its input that state's
// node. Until it has `started`, it has yet to report entering the state, and may have an empty
// second input whose `detail` is the state that it left.
namespace animkiln::detail {
namespace {

/// Keeps a long update from hanging.
constexpr std::size_t max_transitions = 1 << 16;

// As a fade is interrupted, a controller briefly holds two crossfades, the outgoing states, the
// interrupted one and the new one. Each state may be a blend, which takes two records.
constexpr std::size_t records_for_states = 3 + 2 * (max_fading_out + 2);

void spend_triggers(const BoundController::Edge& edge, NodeRecords& records) {
  for (const BoundController::Test& test : edge.when) {
    if (test.test == Comparison::triggered) records.find_parameter(test.parameter)->weight = 0;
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

using State = BoundController::State;

const State& state_of(const Library& library, const NodeRecord& controller) {
  return library.get<BoundController>(controller.asset).states[controller.detail];
}

float speed_of(const State& state, const NodeRecords& records) {
  if (state.speed_parameter.empty()) return state.options.speed;
  constexpr double largest = Interval::max_rate;
  const double speed = double{state.options.speed} * records.parameter(state.speed_parameter);
  return static_cast<float>(std::clamp(speed, -largest, largest));
}

/// Takes the cycles that a state has played from its clock.
void count_cycles(const Playback& playback, RecordId id) {
  NodeRecord& record = playback.records[id];
  const double phase = read_clock(playback, id).phase;
  record.time =
      playback.records[faded_in(playback.records, record.first)].backwards ? 1 - phase : phase;
}

/// It needs no room of its own.
void enter_state(const Playback& playback, RecordId id, std::uint16_t index,
                 const PlayOptions& change = {}) {
  NodeRecord& record = playback.records[id];
  record.detail = index;
  const State& state = state_of(playback.library, record);
  const RecordId node = make_node(playback, state.play,
                                  {.speed = speed_of(state, playback.records),
                                   .loop = state.options.loop,
                                   .time = change.time});
  if (record.first == no_record) {
    record.first = node;
  } else {
    fade_to(playback, record.first, node, change);
  }
  record.time = 0;
  if (change.time || change.sync) count_cycles(playback, id);
}

void start_controller(const Playback& playback, RecordId id, const PlayOptions& /*options*/) {
  const auto& controller = playback.library.get<BoundController>(playback.records[id].asset);
  declare_parameters(playback.records, controller);
  playback.mixer.invalidate();
  enter_state(playback, id, controller.start);
}

/// Fires a state's `on_enter` or `on_exit`, at the start of the interval.
void report(Advancer& advancer, const NodeRecord& controller, FiredEvent::Kind kind,
            std::uint16_t index, const Interval& interval) {
  const State& state = advancer.library.get<BoundController>(controller.asset).states[index];
  const std::string_view name = kind == FiredEvent::Kind::entered ? state.on_enter : state.on_exit;
  if (!name.empty() && !interval.is(Interval::muted))
    advancer.fire({kind, controller.asset, index}, 0, interval);
}

HWY_NOINLINE void report_arrival(Advancer& advancer, NodeRecord& controller,
                                 const Interval& interval) {
  NodeRecords& records = advancer.records;
  if (const RecordId left = std::exchange(records[controller.first].next, no_record);
      left != no_record) {
    report(advancer, controller, FiredEvent::Kind::exited, records[left].detail, interval);
    records.release(left);
  }
  report(advancer, controller, FiredEvent::Kind::entered, controller.detail, interval);
  controller.started = true;
}

RootMotionDelta advance_controller(Advancer& advancer, RecordId id, const Interval& whole) {
  NodeRecords& records = advancer.records;
  NodeRecord& record = records[id];
  const auto& bound = advancer.library.get<BoundController>(record.asset);
  Interval interval = whole;
  if (!record.started) report_arrival(advancer, record, interval);
  RootMotionDelta delta;
  // States that take no time could pass to each other for ever.
  std::size_t at_once = interval.is(Interval::resumed) ? 1 : 0;
  for (std::size_t fired = 0;; ++fired) {
    const RecordId node = faded_in(records, record.first);
    if (const State& state = bound.states[record.detail]; !state.speed_parameter.empty())
      records[node].speed = speed_of(state, records);
    const TransitionQuery query{
        .state = record.detail,
        .node = node,
        .cycles = record.time,
        .clock = read_clock(advancer.playback, node),
        .outer_rate = interval.rate,
        .rate = std::abs(interval.rate * records[node].speed),
        .now = advancer.scratch.update_start + interval.begin,
        .dt = interval.dt,
        .timed_only = at_once > 0,
        .may_spend_triggers = !interval.is(Interval::fading_out),
        .has_windows = !interval.is(Interval::fading_out | Interval::muted)};
    const bool may_fire = at_once < bound.states.size() && fired < max_transitions &&
                          !interval.is(Interval::look_ahead);
    const auto [edge, wait] = may_fire ? next_transition(advancer.playback, bound, query)
                                       : DueTransition{nullptr, interval.dt};
    // A matcher may have stopped at the very start, and must do so again when the update is cut
    // there.
    if (wait > 0 || (edge == nullptr && bound.is_steered))
      delta.append(advancer.advance(record.first, interval.first(wait)));
    if (query.clock.cycle > 0) record.time += wait * query.rate / query.clock.cycle;
    if (edge == nullptr && wait == interval.dt) return delta;
    interval = interval.after(wait);
    if (edge == nullptr) continue;

    spend_triggers(*edge, records);
    report(advancer, record, FiredEvent::Kind::exited, record.detail, interval);
    enter_state(advancer.playback, id, edge->to, edge->options);
    if (edge->options.fade <= 0 && records.base() == id) advancer.scratch.has_cut = true;
    report(advancer, record, FiredEvent::Kind::entered, record.detail, interval);
    at_once = wait > 0 ? 0 : at_once + 1;
    if (advancer.stops_for(records[record.first], interval)) return delta;
    if (wait > 0 && interval.dt <= time_epsilon) return delta;
  }
}

void seek_controller(const Playback& playback, RecordId id, double value, ClockUnit unit) {
  set_clock(playback, playback.records[id].first, value, unit);
  count_cycles(playback, id);
}

void repair_controller(const Playback& playback, RecordId id, const Reload& /*reload*/) {
  NodeRecords& records = playback.records;
  const auto& controller = playback.library.get<BoundController>(records[id].asset);
  if (controller.view == nullptr ||
      !records.reserve(undeclared_parameters(playback, records[id].asset))) {
    return records.make_empty(id);
  }
  declare_parameters(records, controller);
  const State& state = controller.states[records[id].detail];
  if (!state.exists) return enter_state(playback, id, controller.start);

  NodeRecord& current = records[faded_in(records, records[id].first)];
  const bool is_clip = current.kind == RecordKind::clip;
  if (NodeSource{current.kind, current.asset} == state.play &&
      (!is_clip || current.detail == stored_loop(state.options))) {
    current.speed = speed_of(state, records);
    return;
  }
  const double cycles = records[id].time;
  enter_state(playback, id, records[id].detail);
  set_clock(playback, id, cycles, ClockUnit::cycles);
}

}  // namespace

void set_state(const Playback& playback, RecordId controller, std::uint16_t state,
               const PlayOptions& options) {
  NodeRecords& records = playback.records;
  NodeRecord& record = records[controller];
  if (record.started) {
    const RecordId left = records.take(RecordKind::empty);
    records[left].detail = record.detail;
    records.append(controller, left);
  }
  record.started = false;
  PlayOptions change = options;
  change.delay = 0;
  enter_state(playback, controller, state, change);
}

std::string_view state_name(const Library& library, const NodeRecord& record) {
  if (record.kind != RecordKind::controller) return {};
  return state_of(library, record).name;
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
