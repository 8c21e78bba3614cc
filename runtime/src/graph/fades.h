#pragma once

#include "runtime/src/graph/cells.h"

namespace animkiln::detail {

/// Puts the free node `to` in the place of `from`, over `seconds` that begin after `delay`.
/// A halted `from` is replaced without a fade. Takes a cell, unless it is replaced at once.
void fade_to(Cells& cells, CellId from, CellId to, double seconds, double delay = 0);

/// Turns a running crossfade toward one of its outgoing inputs, from the mix as it stands.
void fade_back(Cells& cells, CellId fade, CellId input, double seconds);

/// Ends a crossfade's delay. A fade that it interrupts gives it its inputs, with frozen weights.
void begin_fade(Cells& cells, CellId fade);

/// Leaves the incoming node in the crossfade's place, and returns it.
CellId end_fade(Cells& cells, CellId fade);

/// The node that stands in this place once its fades are over.
CellId faded_in(const Cells& cells, CellId id);

}  // namespace animkiln::detail
