#pragma once

#include <animkiln/playback.h>

#include "runtime/src/graph/walk.h"

// Making nodes, and reading and setting their clocks.
namespace animkiln::detail {

/// Makes room for `make_node`, and for `more` cells after it. False if there is none.
bool reserve_node(const Playback& playback, Playable what, std::size_t more = 0);

/// A free node, ready to start. A controller gives its parameters their defaults if they are unset.
CellId make_node(const Playback& playback, Playable what, const PlayOptions& options);

/// Takes a controller to a state. It needs no room of its own.
void enter_state(const Playback& playback, CellId controller, std::uint16_t state, double fade);

/// Where a node's clock stands. A ping-pong's cycle is there and back.
struct Reading {
  double time = 0;
  double phase = 0;
  double cycle = 0;
  bool repeats = false;
};

/// Of the node's own clock, or else that of its current or heaviest input.
Reading read_clock(const Playback& playback, CellId id);

enum class ClockUnit : std::uint8_t { seconds, cycles };

/// Jumps without reaching any event. `value` is finite.
void set_clock(const Playback& playback, CellId id, double value, ClockUnit unit);

/// Brings a graph in line with a library that has been reloaded. `durations` are those that the
/// clips had before, and `model` is the character's. Returns false if what it shows has been lost.
bool repair(const Playback& playback, const Model& model, std::span<const double> durations);

}  // namespace animkiln::detail
