#include "runtime/src/systems/animation/editor.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace animkiln::detail {

CellId Editor::find(Node node) const {
  if (!seat_ || node.entity != character().entity || node.index >= cells().capacity())
    return no_cell;
  const auto id = static_cast<CellId>(node.index);
  return cells()[id].is_node() && cells()[id].serial == node.serial ? id : no_cell;
}

Node Editor::handle(CellId id) const {
  return id == no_cell ? Node{} : Node{character().entity, id, cells()[id].serial};
}

Result<Playable> Editor::prepare(const Asset& asset, const PlayOptions& options, std::size_t more) {
  if (!seat_) return no_character();
  if (const Result<> checked = check_options(options); !checked) return checked.error();
  Result<Playable> playable = binder().bind(asset, model());
  if (playable && !reserve_node(playback(), *playable, more)) return too_many_nodes();
  return playable;
}

bool Editor::is_editable(CellId id) const {
  if (cells()[id].numbered) return false;
  for (CellId above = cells().parent_of(id); above != no_cell; above = cells().parent_of(above)) {
    if (cells()[above].kind == CellKind::controller) return false;
  }
  return true;
}

CellId Editor::place_of(CellId id) const {
  for (;;) {
    const CellId parent = cells().parent_of(id);
    const bool coming_in = parent != no_cell && cells()[parent].kind == CellKind::crossfade &&
                           cells()[id].next == no_cell;
    if (!coming_in) return id;
    id = parent;
  }
}

Result<> Editor::check_input(CellId place, CellId input) const {
  std::size_t depth = height(input);
  for (CellId above = place; above != no_cell; above = cells().parent_of(above)) {
    if (above == input) return Error{"a node cannot feed itself: that would make a cycle"};
    ++depth;
  }
  if (!cells().is_free(input)) return Error{"the node is in use: disconnect it first"};
  return depth <= max_graph_depth ? Result<>() : too_deep();
}

std::size_t Editor::height(CellId id) const {
  std::size_t below = 0;
  for (CellId input = cells()[id].first; input != no_cell; input = cells()[input].next) {
    below = std::max(below, height(input));
  }
  return below + 1;
}

Result<> check_options(const PlayOptions& options) {
  if (!std::isfinite(options.fade) || !std::isfinite(options.speed) ||
      !std::isfinite(options.delay) || !std::isfinite(options.time.value_or(0))) {
    return Error{"the fade, speed, time and delay of what is played must be finite"};
  }
  if (options.loop > LoopMode::ping_pong) return Error{"there is no such loop mode"};
  return {};
}

Error no_character() { return {"the entity has no model: make it with spawn_model"}; }

Error stale_node() { return {"the node has gone, or belongs to another character"}; }

Error too_many_nodes() {
  return {"the character has too many nodes: remove those it has done with"};
}

Error too_deep() { return {"nodes may nest " + std::to_string(max_graph_depth) + " deep at most"}; }

}  // namespace animkiln::detail
