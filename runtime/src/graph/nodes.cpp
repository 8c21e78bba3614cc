#include "runtime/src/graph/nodes.h"

#include "runtime/src/graph/fades.h"

namespace animkiln::detail {
namespace {

std::uint16_t stored_loop(const PlayOptions& options) {
  return options.loop ? static_cast<std::uint16_t>(static_cast<int>(*options.loop) + 1) : 0;
}

void declare_parameters(Cells& cells, const BoundController& controller) {
  for (const BoundController::Parameter& parameter : controller.parameters) {
    if (cells.find_parameter(parameter.name) == nullptr) {
      cells.add_parameter(parameter.name, parameter.value);
    }
  }
}

std::size_t undeclared_parameters(Cells& cells, const BoundController& controller) {
  std::size_t count = 0;
  for (const BoundController::Parameter& parameter : controller.parameters) {
    if (cells.find_parameter(parameter.name) == nullptr) ++count;
  }
  return count;
}

/// The input whose clock stands for a node's, or `no_cell`.
CellId leading_input(const Playback& playback, CellId id) {
  const Cell& cell = playback.cells[id];
  if (cell.kind == CellKind::crossfade && cell.started) return playback.cells.last_input(id);
  CellId heaviest = cell.first;
  float most = 0;
  for_each_input(playback, cell, [&](CellId input, float share) {
    if (share <= most) return;
    most = share;
    heaviest = input;
  });
  return heaviest;
}

Reading read_clip(const Library& library, const Cell& cell) {
  const Timeline timeline = library.timeline(cell);
  const double period = timeline.period();
  return {Clock{cell.time}.time(timeline),
          period > 0 ? std::clamp(cell.time / period, 0.0, 1.0) : 0, period, timeline.repeats()};
}

Reading read_blend(const Playback& playback, const Cell& cell) {
  const BlendMix& mix = playback.mix(cell);
  if (mix.cycle > 0) {
    const double time = shown_time(cell.time, mix.cycle, cell.backwards);
    return {time, time / mix.cycle, mix.cycle, true};
  }
  // The phase stands still, and the leader's own pace is the only one there is.
  const BlendInput& leader = playback.library.blends[cell.asset].inputs[mix.leader];
  const double duration = playback.library.clips[leader.clip].timeline.duration;
  const double cycles = input_cycles(playback.cells, cell, leader, duration);
  return {shown_time(cycles, duration, cell.backwards), cell.time, duration, duration > 0};
}

void set_clip(const Library& library, Cell& cell, double value, ClockUnit unit) {
  const Timeline timeline = library.timeline(cell);
  Clock clock;
  clock.seek(timeline, unit == ClockUnit::seconds ? value : value * timeline.period());
  cell.time = std::clamp(clock.position, 0.0, timeline.period());
}

void set_blend(const Playback& playback, Cell& cell, double value, ClockUnit unit) {
  Cell& memory = playback.cells[cell.detail];
  memory.detail = no_leader;
  memory.skipped = 0;
  if (unit == ClockUnit::cycles) {
    cell.time = fraction(value);
    return;
  }
  memory.time = value;
  const double cycle = playback.mix(cell).cycle;
  if (cycle > 0) cell.time = fraction(value / cycle);
}

/// Starts a new node part of the way in. Unlike a seek, that reaches an event at the very moment.
void place(const Playback& playback, CellId id, double time) {
  set_clock(playback, id, time, ClockUnit::seconds);
  const bool is_controller = playback.cells[id].kind == CellKind::controller;
  playback.cells[is_controller ? playback.cells[id].first : id].started = false;
}

void repair_clip(const Playback& playback, CellId id, const Model& model, double old_duration) {
  Cell& cell = playback.cells[id];
  const BoundClip& clip = playback.library.clips[cell.asset];
  if (clip.view == nullptr || !clip.view->fits(model)) return playback.cells.hollow(id);
  const Timeline timeline = playback.library.timeline(cell);
  if (timeline.duration != old_duration) {
    cell.time = old_duration > 0 ? cell.time / old_duration * timeline.duration : 0;
  }
  if (cell.time > timeline.period() + time_epsilon) cell.time = 2 * timeline.duration - cell.time;
  if (timeline.repeats()) cell.finished = false;
}

void repair_blend(const Playback& playback, CellId id) {
  const Cell& cell = playback.cells[id];
  if (playback.library.blends[cell.asset].view == nullptr) return playback.cells.hollow(id);
  set_blend(playback, playback.cells[id], cell.time, ClockUnit::cycles);
}

void repair_controller(const Playback& playback, CellId id) {
  Cells& cells = playback.cells;
  const BoundController& controller = playback.library.controllers[cells[id].asset];
  if (controller.view == nullptr || !cells.reserve(undeclared_parameters(cells, controller))) {
    return cells.hollow(id);
  }
  declare_parameters(cells, controller);
  const BoundController::State& state = controller.states[cells[id].detail];
  if (state.play.kind == CellKind::empty) return enter_state(playback, id, controller.start, 0);

  Cell& current = cells[faded_in(cells, cells[id].first)];
  const bool is_clip = current.kind == CellKind::clip;
  if (Playable{current.kind, current.asset} == state.play &&
      (!is_clip || current.detail == stored_loop(state.options))) {
    current.speed = state.options.speed;
    return;
  }
  const double cycles = cells[id].time;
  enter_state(playback, id, cells[id].detail, 0);
  set_clock(playback, id, cycles, ClockUnit::cycles);
}

bool shows_something(const Cells& cells, CellId id) {
  if (id == no_cell) return false;
  if (cells[id].kind == CellKind::clip || cells[id].kind == CellKind::blend) return true;
  for (CellId input = cells[id].first; input != no_cell; input = cells[input].next) {
    if (shows_something(cells, input)) return true;
  }
  return false;
}

}  // namespace

bool reserve_node(const Playback& playback, Playable what, std::size_t more) {
  Cells& cells = playback.cells;
  if (what.kind != CellKind::controller) {
    return cells.reserve((what.kind == CellKind::blend ? 2 : 1) + more);
  }
  const BoundController& controller = playback.library.controllers[what.index];
  return cells.reserve(1 + undeclared_parameters(cells, controller) + more, 1);
}

CellId make_node(const Playback& playback, Playable what, const PlayOptions& options) {
  Cells& cells = playback.cells;
  const CellId id = cells.take(what.kind);
  Cell& cell = cells[id];
  cell.asset = what.index;
  cell.speed = options.speed;
  cell.backwards = options.speed < 0;
  if (what.kind == CellKind::clip) {
    cell.detail = stored_loop(options);
    cell.time = Clock::starting(playback.library.timeline(cell), cell.backwards).position;
  } else if (what.kind == CellKind::blend) {
    cell.detail = cells.take(CellKind::blend_memory);
    cells[cell.detail].detail = no_leader;
  } else if (what.kind == CellKind::controller) {
    const BoundController& controller = playback.library.controllers[what.index];
    declare_parameters(cells, controller);
    playback.mixer.forget();
    enter_state(playback, id, controller.start, 0);
  }
  if (options.time) place(playback, id, *options.time);
  return id;
}

void enter_state(const Playback& playback, CellId controller, std::uint16_t state, double fade) {
  Cell& cell = playback.cells[controller];
  const BoundController::State& bound = playback.library.controllers[cell.asset].states[state];
  const CellId node = make_node(playback, bound.play, bound.options);
  if (cell.first == no_cell) {
    cell.first = node;
  } else {
    fade_to(playback.cells, cell.first, node, fade);
  }
  cell.detail = state;
  cell.time = 0;
}

Reading read_clock(const Playback& playback, CellId id) {
  for (; id != no_cell; id = leading_input(playback, id)) {
    const Cell& cell = playback.cells[id];
    if (cell.kind == CellKind::clip) return read_clip(playback.library, cell);
    if (cell.kind == CellKind::blend) return read_blend(playback, cell);
  }
  return {};
}

void set_clock(const Playback& playback, CellId id, double value, ClockUnit unit) {
  Cell& cell = playback.cells[id];
  if (cell.kind == CellKind::clip || cell.kind == CellKind::blend) {
    if (cell.kind == CellKind::clip) {
      set_clip(playback.library, cell, value, unit);
    } else {
      set_blend(playback, cell, value, unit);
    }
    cell.started = cell.placed = true;
    cell.finished = cell.wrapped = false;
  } else if (cell.is_mixer()) {
    for_each_input(playback, cell,
                   [&](CellId input, float) { set_clock(playback, input, value, unit); });
  } else if (cell.first != no_cell) {
    set_clock(playback, leading_input(playback, id), value, unit);
    if (cell.kind != CellKind::controller) return;
    const double phase = read_clock(playback, id).phase;
    cell.time = playback.cells[faded_in(playback.cells, cell.first)].backwards ? 1 - phase : phase;
  }
}

bool repair(const Playback& playback, const Model& model, std::span<const double> durations) {
  Cells& cells = playback.cells;
  const bool showed = shows_something(cells, cells.root);
  playback.mixer.forget();
  for (CellId id = 0; id < cells.capacity(); ++id) {
    const Cell& cell = cells[id];
    if (cell.kind == CellKind::clip) repair_clip(playback, id, model, durations[cell.asset]);
    if (cell.kind == CellKind::blend) repair_blend(playback, id);
  }
  // Controllers come last, since they may make nodes that need no repair.
  for (CellId id = 0; id < cells.capacity(); ++id) {
    if (cells[id].kind == CellKind::controller) repair_controller(playback, id);
  }
  return !showed || shows_something(cells, cells.root);
}

}  // namespace animkiln::detail
