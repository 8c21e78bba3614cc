#include "runtime/src/graph/fades.h"

#include <limits>
#include <utility>

#include "runtime/src/graph/walk.h"

namespace animkiln::detail {
namespace {

// Delayed fades nest until their turn comes. Past this many, the oldest begins early.
constexpr std::size_t max_waiting_fades = 16;

bool is_waiting(const Cell& cell) { return cell.kind == CellKind::crossfade && !cell.started; }

float stored_duration(double seconds) {
  return static_cast<float>(std::min<double>(seconds, std::numeric_limits<float>::max()));
}

/// Leaves one input in the place of a crossfade, and lets the others go.
void collapse(Cells& cells, CellId fade, CellId input) {
  cells.unlink(input);
  cells.replace(fade, input);
  cells.release(fade);
}

void freeze(Cells& cells, const Cell& fade) {
  const double progress = fade_progress(fade);
  for (CellId id = fade.first; id != no_cell; id = cells[id].next) {
    cells[id].weight = static_cast<float>(fade_share(cells[id], progress));
  }
}

/// Replaces a crossfade's first input, which is itself a crossfade, with that one's inputs.
void absorb(Cells& cells, Cell& fade) {
  const CellId inner = fade.first;
  freeze(cells, cells[inner]);
  cells[cells.last_input(inner)].next = cells[inner].next;
  fade.first = std::exchange(cells[inner].first, no_cell);
  cells.release(inner);
}

/// Drops outgoing inputs that have no weight, and the lightest if there are too many.
void prune(Cells& cells, const Cell& fade) {
  for (;;) {
    std::size_t count = 0;
    CellId lightest = fade.first;
    for (CellId id = fade.first; cells[id].next != no_cell; id = cells[id].next) {
      ++count;
      if (cells[id].weight < cells[lightest].weight) lightest = id;
    }
    if (count <= 1 || (count <= max_fading_out && cells[lightest].weight > 0)) break;
    cells.unlink(lightest);
    cells.release(lightest);
  }
  const double scale = mixer_scale(cells, fade);
  for (CellId id = fade.first; id != no_cell; id = cells[id].next) {
    cells[id].weight = static_cast<float>(cells[id].weight * scale);
  }
}

void limit_waiting(Cells& cells, CellId id) {
  for (std::size_t count = 1; is_waiting(cells[id]); id = cells[id].first, ++count) {
    if (count == max_waiting_fades) begin_fade(cells, id);
  }
}

}  // namespace

void fade_to(Cells& cells, CellId from, CellId to, double seconds, double delay) {
  if (cells[from].halted) seconds = 0;
  cells[to].halted = false;
  if (seconds <= 0 && delay <= 0) {
    cells.replace(from, to);
    cells.release(from);
    return;
  }
  limit_waiting(cells, from);
  const CellId id = cells.take(CellKind::crossfade);
  cells.replace(from, id);
  cells.append(id, from);
  cells.append(id, to);
  cells[to].weight = 0;
  cells[id].duration = stored_duration(std::max(seconds, 0.0));
  cells[id].time = -delay;
  if (delay <= 0) begin_fade(cells, id);
}

void fade_back(Cells& cells, CellId fade, CellId input, double seconds) {
  if (seconds <= 0 || cells[fade].halted || !cells[fade].started) {
    cells[input].halted = false;
    return collapse(cells, fade, input);
  }
  freeze(cells, cells[fade]);
  cells.unlink(input);
  cells.append(fade, input);
  cells[fade].time = 0;
  cells[fade].duration = stored_duration(seconds);
}

void begin_fade(Cells& cells, CellId fade) {
  Cell& cell = cells[fade];
  // What was due to start later has been overtaken.
  while (is_waiting(cells[cell.first])) collapse(cells, cell.first, cells[cell.first].first);
  if (cells[cell.first].kind == CellKind::crossfade) absorb(cells, cell);
  prune(cells, cell);
  cell.started = true;
  cell.time = 0;
}

CellId end_fade(Cells& cells, CellId fade) {
  const CellId incoming = cells.last_input(fade);
  collapse(cells, fade, incoming);
  return incoming;
}

CellId faded_in(const Cells& cells, CellId id) {
  while (cells[id].kind == CellKind::crossfade) id = cells.last_input(id);
  return id;
}

}  // namespace animkiln::detail
