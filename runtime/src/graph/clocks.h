#pragma once

#include <animkiln/playback.h>

#include "runtime/src/graph/playback.h"

// Starting nodes, reading and setting their clocks, and keeping them through a reload.
namespace animkiln::detail {

/// Makes room for `make_node`, and for `more` records after it. False if there is none.
bool reserve_node(const Playback& playback, NodeSource source, std::size_t more = 0);

/// A free node, ready to start. A controller gives its parameters their defaults if they are unset.
RecordId make_node(const Playback& playback, NodeSource source, const PlayOptions& options);

/// Where a node's clock stands. A ping-pong's cycle is there and back.
struct ClockReading {
  double time = 0;
  double phase = 0;
  double cycle = 0;
  bool repeats = false;
};

/// Of the node's own clock, or else that of its current or heaviest input.
ClockReading read_clock(const Playback& playback, RecordId id);

enum class ClockUnit : std::uint8_t {
  seconds,
  cycles,
  marked_seconds,  ///< Those of the node's first clip that has sync markers.
};

/// Jumps without reaching any event. `value` is finite.
void set_clock(const Playback& playback, RecordId id, double value, ClockUnit unit);

/// For a `NodeOps::seek`, once it has moved its own clock.
inline void mark_sought(NodeRecord& record) {
  record.started = record.placed = true;
  record.finished = record.wrapped = false;
}

struct Reload {
  const Model& model;                     ///< The character's.
  std::span<const double> old_durations;  ///< Of each clip of the library.
};

/// Brings a graph in line with a library that has been reloaded. Returns false if what it shows has
/// been lost.
bool repair(const Playback& playback, const Reload& reload);

}  // namespace animkiln::detail
