#pragma once

#include <algorithm>

#include "runtime/src/graph/blend_mix.h"
#include "runtime/src/graph/cells.h"
#include "runtime/src/graph/library.h"

// Reading a graph: who feeds whom, and with what share.
namespace animkiln::detail {

/// A character's cells with all that it takes to make sense of them.
struct Playback {
  Cells& cells;
  const Library& library;
  BlendMixer& mixer;

  const BlendMix& mix(const Cell& blend) const { return mixer.mix(cells, library, blend.asset); }
};

/// From 0 to 1.
inline double fade_progress(const Cell& fade) {
  if (!fade.started) return 0;
  return fade.time < fade.duration ? fade.time / fade.duration : 1;
}

/// An input's share of a crossfade.
inline double fade_share(const Cell& input, double progress) {
  return input.weight * (1 - progress) + (input.next == no_cell ? progress : 0);
}

/// What turns the weights of a mixer's inputs into shares; 0 if none has any.
inline double mixer_scale(const Cells& cells, const Cell& mixer) {
  double sum = 0;
  for (CellId id = mixer.first; id != no_cell; id = cells[id].next) sum += cells[id].weight;
  return sum > 0 ? 1 / sum : 0;
}

inline float layer_weight(const Cells& cells, const Library& library, const Cell& layer) {
  const float weight = cells[cells[layer.first].next].weight;
  return library.masks[layer.asset].lost ? 0 : std::min(weight, 1.0F);
}

/// Calls `visit(input, share)` for each input of a node. A layer's base has a share of 1.
template <class Visit>
void for_each_input(const Playback& playback, const Cell& cell, Visit visit) {
  const Cells& cells = playback.cells;
  if (cell.is_mixer()) {
    const double scale = mixer_scale(cells, cell);
    for (CellId id = cell.first; id != no_cell; id = cells[id].next) {
      visit(id, static_cast<float>(cells[id].weight * scale));
    }
  } else if (cell.kind == CellKind::crossfade) {
    const double progress = fade_progress(cell);
    for (CellId id = cell.first; id != no_cell; id = cells[id].next) {
      visit(id, static_cast<float>(fade_share(cells[id], progress)));
    }
  } else if (cell.first != no_cell) {
    visit(cell.first, 1.0F);
    if (cell.kind != CellKind::layer) return;
    visit(cells[cell.first].next, layer_weight(cells, playback.library, cell));
  }
}

/// Runs a hook of a custom node on its state, which is gathered from its cells and put back.
template <class Hook>
void with_state(Cells& cells, const Cell& custom, const NodeType& type, Hook hook) {
  alignas(64) std::byte state[max_node_state];
  cells.read_state(custom, state, type.size);
  hook(state);
  cells.write_state(custom, state, type.size);
}

}  // namespace animkiln::detail
