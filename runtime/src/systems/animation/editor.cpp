#include "runtime/src/systems/animation/editor.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "runtime/src/bundle/name_errors.h"

namespace animkiln::detail {
namespace {

/// Null if there is none.
const char* fault_of(const PlayOptions& options) {
  if (!std::isfinite(options.fade) || !std::isfinite(options.speed) ||
      !std::isfinite(options.delay) || !std::isfinite(options.time.value_or(0))) {
    return "the fade, speed, time and delay must be finite";
  }
  return options.loop > LoopMode::ping_pong ? "there is no such loop mode" : nullptr;
}

}  // namespace

CellId Editor::find(Node node) const {
  if (!seat_ || node.entity != entity_ || node.index >= cells().capacity()) return no_cell;
  const auto id = static_cast<CellId>(node.index);
  return cells()[id].is_node() && cells()[id].serial == node.serial ? id : no_cell;
}

Node Editor::handle(CellId id) const {
  return id == no_cell ? Node{} : Node{entity_, id, cells()[id].serial};
}

Result<Playable> Editor::prepare(const Asset& asset, const PlayOptions& options, std::size_t more) {
  if (!seat_) return asset.error("cannot be played: " + no_character().message);
  if (const char* fault = fault_of(options))
    return asset.error(std::string("cannot be played: ") + fault);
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
    if (above == input) return error("a node cannot feed itself: that would make a cycle");
    ++depth;
  }
  if (!cells().is_free(input)) return error("the node is in use: disconnect it first");
  return depth <= max_graph_depth ? Result<>() : too_deep();
}

std::size_t Editor::height(CellId id) const {
  std::size_t below = 0;
  for (CellId input = cells()[id].first; input != no_cell; input = cells()[input].next) {
    below = std::max(below, height(input));
  }
  return below + 1;
}

Result<> Editor::check_options(const PlayOptions& options) const {
  const char* fault = fault_of(options);
  return fault != nullptr ? error(fault) : Result<>();
}

Error Editor::error(std::string_view cause) const {
  const std::string message = (describe(entity_) + ": ").append(cause);
  return seat_ ? seat_.crowd->model->error("on " + message) : Error{message};
}

Error Editor::no_character() const {
  return {describe(entity_) + " has no model: make it with spawn_model"};
}

Error Editor::stale_node() const {
  return error("the node has gone, or belongs to another character");
}

Error Editor::too_many_nodes() const {
  return error("the character has too many nodes: remove those it has done with");
}

Error Editor::too_deep() const {
  return error("nodes may nest " + std::to_string(max_graph_depth) + " deep at most");
}

}  // namespace animkiln::detail
