#include <animkiln/graph.h>

#include <cmath>

#include "runtime/src/graph/fades.h"
#include "runtime/src/graph/inspect.h"
#include "runtime/src/systems/animation/editor.h"
#include "runtime/src/systems/editable_pose.h"

namespace animkiln {
namespace {

using detail::CellId;
using detail::CellKind;
using detail::Cells;
using detail::ClockUnit;
using detail::Editor;
using detail::no_cell;

bool is_weight(float weight) { return std::isfinite(weight) && weight >= 0; }

Error not_editable(const Editor& editor) {
  return editor.error(
      "a controller's states and the animator's numbered layers cannot be rearranged");
}

/// Frees a node. Layers and fades keep an empty input in its place. False if there is no room.
bool detach(Cells& cells, CellId id) {
  const CellId parent = cells.parent_of(id);
  if (parent == no_cell || cells[parent].is_mixer()) {
    cells.unlink(id);
    return true;
  }
  if (!cells.reserve(1)) return false;
  cells.replace(id, cells.take(CellKind::empty));
  return true;
}

/// `no_cell` unless it is a custom node of this type.
CellId find_custom(const Editor& editor, Node node, const void* tag) {
  const CellId id = editor.find(node);
  if (id == no_cell || editor.cells()[id].kind != CellKind::custom) return no_cell;
  return editor.binder().find_type(tag) == editor.cells()[id].asset ? id : no_cell;
}

std::size_t state_size(const Editor& editor, CellId custom) {
  return editor.binder().library().types[editor.cells()[custom].asset]->hooks.size;
}

void set_clock(Editor&& editor, Node node, double value, ClockUnit unit) {
  const CellId id = editor.find(node);
  if (id != no_cell && std::isfinite(value)) detail::set_clock(editor.playback(), id, value, unit);
}

detail::Reading read_clock(Editor&& editor, Node node) {
  const CellId id = editor.find(node);
  return id != no_cell ? detail::read_clock(editor.playback(), id) : detail::Reading{};
}

}  // namespace

void detail::register_node(World& world, std::string_view name, const NodeType& type) {
  animation_system(world).binder().register_type(name, type);
}

Result<Node> Graph::add(const Asset& asset, const PlayOptions& options) {
  Editor editor(system_, entity_);
  const Result<detail::Playable> playable = editor.prepare(asset, options, 0);
  if (!playable) return playable.error();
  return editor.handle(make_node(editor.playback(), *playable, options));
}

Node Graph::add_mixer() {
  const Editor editor(system_, entity_);
  if (!editor || !editor.cells().reserve(1)) return {};
  return editor.handle(editor.cells().take(CellKind::mixer));
}

Result<Node> Graph::add_layer(Node base, Node overlay, Name mask) {
  const Editor editor(system_, entity_);
  const CellId below = editor.find(base);
  const CellId above = editor.find(overlay);
  if (below == no_cell || above == no_cell) return editor.stale_node();
  if (!editor.is_editable(below)) return not_editable(editor);
  if (const Result<> fits = editor.check_input(below, above); !fits) return fits.error();
  Cells& cells = editor.cells();
  CellId top = below;
  while (cells.parent_of(top) != no_cell) top = cells.parent_of(top);
  if (editor.height(top) >= max_graph_depth) return editor.too_deep();
  const Result<std::uint32_t> bound = editor.binder().bind_mask(mask, editor.model());
  if (!bound) return bound.error();
  if (!cells.reserve(1)) return editor.too_many_nodes();

  const CellId layer = cells.take(CellKind::layer);
  cells[layer].asset = *bound;
  cells.replace(below, layer);
  cells.append(layer, below);
  cells.append(layer, above);
  return editor.handle(layer);
}

Result<Node> Graph::add_custom(const void* tag, const void* state) {
  const Editor editor(system_, entity_);
  if (!editor) return editor.no_character();
  const std::optional<std::uint32_t> type = editor.binder().find_type(tag);
  if (!type)
    return editor.error("the node's type is unknown to this world: call register_node first");
  const std::size_t size = editor.binder().library().types[*type]->hooks.size;
  Cells& cells = editor.cells();
  if (!cells.reserve(1 + detail::cells_for_state(size))) return editor.too_many_nodes();

  const CellId id = cells.take(CellKind::custom);
  cells[id].asset = *type;
  CellId* link = &cells[id].detail;
  for (std::size_t i = 0; i < detail::cells_for_state(size); ++i) {
    *link = cells.take(CellKind::custom_state);
    link = &cells[*link].next;
  }
  cells.write_state(cells[id], state, size);
  return editor.handle(id);
}

Result<> Graph::connect(Node parent, Node input, float weight) {
  const Editor editor(system_, entity_);
  const CellId mixer = editor.find(parent);
  const CellId id = editor.find(input);
  if (mixer == no_cell || id == no_cell) return editor.stale_node();
  Cells& cells = editor.cells();
  if (!cells[mixer].is_mixer())
    return editor.error("only mixers and custom nodes take more inputs");
  if (!is_weight(weight)) return editor.error("a weight must be finite, and 0 or more");
  if (Result<> fits = editor.check_input(mixer, id); !fits) return fits;
  cells.append(mixer, id);
  cells[id].weight = weight;
  cells[id].halted = false;
  editor.character().stranded = false;
  return {};
}

void Graph::disconnect(Node node) {
  const Editor editor(system_, entity_);
  const CellId id = editor.find(node);
  if (id != no_cell && editor.is_editable(id)) detach(editor.cells(), id);
}

void Graph::remove(Node node) {
  const Editor editor(system_, entity_);
  const CellId id = editor.find(node);
  if (id == no_cell || !editor.is_editable(id) || !detach(editor.cells(), id)) return;
  editor.cells()[id].kept = false;
  editor.cells().release(id);
}

Result<> Graph::crossfade(Node from, Node to, double seconds) {
  const Editor editor(system_, entity_);
  const CellId old = editor.find(from);
  const CellId fresh = editor.find(to);
  if (old == no_cell || fresh == no_cell) return editor.stale_node();
  if (Result<> checked = editor.check_options({.fade = seconds}); !checked) return checked;
  if (!editor.is_editable(old)) return not_editable(editor);
  if (editor.cells().is_free(old))
    return editor.error("the node to fade from is not in use: play it first");
  const CellId place = editor.place_of(old);
  if (Result<> fits = editor.check_input(place, fresh); !fits) return fits;
  if (!editor.cells().reserve(1)) return editor.too_many_nodes();
  fade_to(editor.cells(), place, fresh, seconds);
  editor.character().stranded = false;
  return {};
}

void Graph::keep(Node node, bool kept) {
  const Editor editor(system_, entity_);
  const CellId id = editor.find(node);
  // A crossfade gives up its inputs as it ends, so there would be nothing to keep.
  if (id != no_cell && editor.is_editable(id) && editor.cells()[id].kind != CellKind::crossfade) {
    editor.cells()[id].kept = kept;
  }
}

bool Graph::contains(Node node) const { return Editor(system_, entity_).find(node) != no_cell; }

void Graph::set_weight(Node node, float weight) {
  const Editor editor(system_, entity_);
  const CellId id = editor.find(node);
  if (id == no_cell || !is_weight(weight)) return;
  Cells& cells = editor.cells();
  const CellId place = editor.place_of(id);
  const CellId parent = cells.parent_of(place);
  // The weights in a crossfade are its own.
  if (parent == no_cell || cells[parent].kind != CellKind::crossfade) cells[place].weight = weight;
}

float Graph::weight(Node node) const {
  const Editor editor(system_, entity_);
  const CellId id = editor.find(node);
  return id != no_cell ? editor.cells()[editor.place_of(id)].weight : 0;
}

void Graph::set_speed(Node node, float speed) {
  const Editor editor(system_, entity_);
  const CellId id = editor.find(node);
  if (id != no_cell && std::isfinite(speed)) editor.cells()[id].speed = speed;
}

float Graph::speed(Node node) const {
  const Editor editor(system_, entity_);
  const CellId id = editor.find(node);
  return id != no_cell ? editor.cells()[id].speed : 0;
}

void Graph::seek(Node node, double time) {
  set_clock({system_, entity_}, node, time, ClockUnit::seconds);
}

double Graph::time(Node node) const { return read_clock({system_, entity_}, node).time; }

void Graph::set_phase(Node node, double phase) {
  set_clock({system_, entity_}, node, phase, ClockUnit::cycles);
}

double Graph::phase(Node node) const { return read_clock({system_, entity_}, node).phase; }

std::string_view Graph::state(Node node) const {
  const Editor editor(system_, entity_);
  const CellId id = editor.find(node);
  return id != no_cell ? state_name(editor.binder().library(), editor.cells()[id]) : "";
}

bool Graph::read_custom(Node node, const void* tag, void* state) const {
  const Editor editor(system_, entity_);
  const CellId id = find_custom(editor, node, tag);
  if (id != no_cell) editor.cells().read_state(editor.cells()[id], state, state_size(editor, id));
  return id != no_cell;
}

void Graph::write_custom(Node node, const void* tag, const void* state) {
  const Editor editor(system_, entity_);
  const CellId id = find_custom(editor, node, tag);
  if (id != no_cell) editor.cells().write_state(editor.cells()[id], state, state_size(editor, id));
}

std::vector<NodeInfo> Graph::nodes() const {
  Editor editor(system_, entity_);
  return editor ? list_nodes(editor.playback(), entity_) : std::vector<NodeInfo>();
}

}  // namespace animkiln
