#include <animkiln/graph.h>

#include <cmath>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/ecs/world_core.h"
#include "runtime/src/graph/inspect.h"
#include "runtime/src/graph/nodes/controller.h"
#include "runtime/src/graph/nodes/crossfade.h"
#include "runtime/src/systems/character/editor.h"

namespace animkiln {
namespace {

using detail::ClockUnit;
using detail::Editor;
using detail::no_record;
using detail::NodeRecords;
using detail::RecordId;
using detail::RecordKind;

bool is_weight(float weight) { return std::isfinite(weight) && weight >= 0; }

Error not_editable(const Editor& editor) {
  return editor.error(
      "a controller's states and the animator's numbered layers cannot be rearranged");
}

/// Frees a node. Layers and fades keep an empty input in its place. False if there is no room.
bool detach(NodeRecords& records, RecordId id) {
  const RecordId parent = records.parent_of(id);
  if (parent == no_record || records[parent].is_mixer()) {
    records.unlink(id);
    return true;
  }
  if (!records.reserve(1)) return false;
  records.replace(id, records.take(RecordKind::empty));
  return true;
}

/// `no_record` unless it is a custom node of this type.
RecordId find_custom(const Editor& editor, Node node, const detail::TypeId* tag) {
  const RecordId id = editor.find(node);
  if (id == no_record || editor.records()[id].kind != RecordKind::custom) return no_record;
  return editor.binder().find_type(*tag) == editor.records()[id].asset ? id : no_record;
}

std::size_t state_size(const Editor& editor, RecordId custom) {
  return editor.binder().library().types[editor.records()[custom].asset]->hooks.size;
}

void set_clock(const Editor& editor, Node node, double value, ClockUnit unit) {
  const RecordId id = editor.find(node);
  if (id != no_record && editor.expect_finite(value))
    detail::set_clock(editor.playback(), id, value, unit);
}

detail::ClockReading read_clock(const Editor& editor, Node node) {
  const RecordId id = editor.find(node);
  return id != no_record ? detail::read_clock(editor.playback(), id) : detail::ClockReading{};
}

}  // namespace

void detail::register_node(World& world, std::string_view name, const NodeType& type) {
  use_system<CharacterSystem>(world).binder().register_type(name, type);
}

Result<Node> Graph::add(const Asset& asset, const PlayOptions& options) {
  Editor editor(system_, entity_);
  const Result<detail::NodeSource> source = editor.prepare(asset, options, 0);
  if (!source) return source.error();
  return editor.handle(make_node(editor.playback(), *source, options));
}

Node Graph::add_mixer() {
  const Editor editor(system_, entity_, "Graph::add_mixer");
  if (!editor || !editor.records().reserve(1)) return {};
  return editor.handle(editor.records().take(RecordKind::mixer));
}

Result<Node> Graph::add_layer(Node base, Node overlay, Name mask) {
  const Editor editor(system_, entity_);
  const RecordId below = editor.find(base);
  const RecordId above = editor.find(overlay);
  if (below == no_record || above == no_record) return editor.stale_node();
  if (!editor.is_editable(below)) return not_editable(editor);
  if (const Result<> fits = editor.check_input(below, above); !fits) return fits.error();
  NodeRecords& records = editor.records();
  RecordId top = below;
  while (records.parent_of(top) != no_record) top = records.parent_of(top);
  if (editor.height(top) >= max_graph_depth) return editor.too_deep();
  const Result<std::uint32_t> bound = editor.binder().bind_mask(mask, editor.model());
  if (!bound) return bound.error();
  if (!records.reserve(1)) return editor.too_many_nodes();

  const RecordId layer = records.take(RecordKind::layer);
  records[layer].asset = *bound;
  records.replace(below, layer);
  records.append(layer, below);
  records.append(layer, above);
  return editor.handle(layer);
}

Result<Node> Graph::add_custom(const detail::TypeId* tag, const void* state) {
  const Editor editor(system_, entity_);
  if (!editor) return editor.no_character();
  const std::optional<std::uint32_t> type = editor.binder().find_type(*tag);
  if (!type)
    return editor.error("the node's type is unknown to this world: call register_node first");
  const std::size_t size = editor.binder().library().types[*type]->hooks.size;
  NodeRecords& records = editor.records();
  if (!records.reserve(1 + detail::extras_for(size))) return editor.too_many_nodes();

  const RecordId id = records.take(RecordKind::custom);
  records[id].asset = *type;
  records.add_extras(id, size);
  records.write_extras(records[id], state, size);
  return editor.handle(id);
}

Result<> Graph::connect(Node parent, Node input, float weight) {
  const Editor editor(system_, entity_);
  const RecordId mixer = editor.find(parent);
  const RecordId id = editor.find(input);
  if (mixer == no_record || id == no_record) return editor.stale_node();
  NodeRecords& records = editor.records();
  if (!records[mixer].is_mixer())
    return editor.error("only mixers and custom nodes take more inputs");
  if (!is_weight(weight)) return editor.error("a weight must be finite, and 0 or more");
  if (Result<> fits = editor.check_input(mixer, id); !fits) return fits;
  records.append(mixer, id);
  records[id].weight = weight;
  records[id].halted = false;
  editor.character().lost_clips = false;
  return {};
}

void Graph::disconnect(Node node) {
  const Editor editor(system_, entity_, "Graph::disconnect");
  const RecordId id = editor.find(node);
  if (id != no_record && editor.is_editable(id)) detach(editor.records(), id);
}

void Graph::remove(Node node) {
  const Editor editor(system_, entity_, "Graph::remove");
  const RecordId id = editor.find(node);
  if (id == no_record || !editor.is_editable(id) || !detach(editor.records(), id)) return;
  editor.records()[id].kept = false;
  editor.records().release(id);
}

Result<> Graph::crossfade(Node from, Node to, double seconds) {
  const Editor editor(system_, entity_);
  const RecordId old = editor.find(from);
  const RecordId fresh = editor.find(to);
  if (old == no_record || fresh == no_record) return editor.stale_node();
  if (Result<> checked = editor.check_options({.fade = seconds}); !checked) return checked;
  if (!editor.is_editable(old)) return not_editable(editor);
  if (editor.records().is_free(old))
    return editor.error("the node to fade from is not in use: play it first");
  const RecordId place = editor.place_of(old);
  if (Result<> fits = editor.check_input(place, fresh); !fits) return fits;
  if (!editor.records().reserve(1)) return editor.too_many_nodes();
  fade_to(editor.playback(), place, fresh, {.fade = seconds});
  editor.character().lost_clips = false;
  return {};
}

void Graph::keep(Node node, bool kept) {
  const Editor editor(system_, entity_, "Graph::keep");
  const RecordId id = editor.find(node);
  // A crossfade gives up its inputs as it ends, so there would be nothing to keep.
  if (id != no_record && editor.is_editable(id) &&
      editor.records()[id].kind != RecordKind::crossfade) {
    editor.records()[id].kept = kept;
  }
}

bool Graph::contains(Node node) const { return Editor(system_, entity_).find(node) != no_record; }

void Graph::set_weight(Node node, float weight) {
  const Editor editor(system_, entity_, "Graph::set_weight");
  const RecordId id = editor.find(node);
  if (id == no_record || !editor.expect(is_weight(weight))) return;
  NodeRecords& records = editor.records();
  const RecordId place = editor.place_of(id);
  const RecordId parent = records.parent_of(place);
  // The weights in a crossfade are its own.
  if (parent == no_record || records[parent].kind != RecordKind::crossfade)
    records[place].weight = weight;
}

float Graph::weight(Node node) const {
  const Editor editor(system_, entity_, "Graph::weight");
  const RecordId id = editor.find(node);
  return id != no_record ? editor.records()[editor.place_of(id)].weight : 0;
}

void Graph::set_speed(Node node, float speed) {
  const Editor editor(system_, entity_, "Graph::set_speed");
  const RecordId id = editor.find(node);
  if (id != no_record && editor.expect_finite(speed)) editor.records()[id].speed = speed;
}

float Graph::speed(Node node) const {
  const Editor editor(system_, entity_, "Graph::speed");
  const RecordId id = editor.find(node);
  return id != no_record ? editor.records()[id].speed : 0;
}

void Graph::seek(Node node, double time) {
  set_clock({system_, entity_, "Graph::seek"}, node, time, ClockUnit::seconds);
}

double Graph::time(Node node) const {
  return read_clock({system_, entity_, "Graph::time"}, node).time;
}

void Graph::set_phase(Node node, double phase) {
  set_clock({system_, entity_, "Graph::set_phase"}, node, phase, ClockUnit::cycles);
}

double Graph::phase(Node node) const {
  return read_clock({system_, entity_, "Graph::phase"}, node).phase;
}

std::string_view Graph::state(Node node) const {
  const Editor editor(system_, entity_, "Graph::state");
  const RecordId id = editor.find(node);
  return id != no_record ? state_name(editor.binder().library(), editor.records()[id]) : "";
}

Result<> Graph::set_state(Node node, Name state, const PlayOptions& options) {
  const Editor editor(system_, entity_);
  if (!editor) return editor.no_character();
  const RecordId id = editor.find(node);
  if (node && id == no_record) return editor.stale_node();
  if (!node || editor.records()[id].kind != RecordKind::controller)
    return editor.error("no controller plays there, so it has no state " + detail::describe(state));
  if (Result<> checked = editor.check_options(options); !checked) return checked;
  const auto& controller =
      editor.binder().library().get<detail::BoundController>(editor.records()[id].asset);
  for (std::size_t index = 0; index < controller.states.size(); ++index) {
    const detail::BoundController::State& each = controller.states[index];
    if (!each.exists || Name(std::string_view(each.name)) != state) continue;
    editor.prepare_change(options);
    detail::set_state(editor.playback(), id, static_cast<std::uint16_t>(index), options);
    if (options.fade <= 0 && editor.records().base() == id) editor.stop_inertia();
    return {};
  }
  std::vector<std::string_view> known;
  for (const detail::BoundController::State& each : controller.states) {
    if (each.exists) known.emplace_back(each.name);
  }
  return controller.view->error("has no " + detail::describe_unknown("state", state, known));
}

bool Graph::read_custom(Node node, const detail::TypeId* tag, void* state) const {
  const Editor editor(system_, entity_, "Graph::read_custom");
  const RecordId id = find_custom(editor, node, tag);
  if (id != no_record)
    editor.records().read_extras(editor.records()[id], state, state_size(editor, id));
  return id != no_record;
}

void Graph::write_custom(Node node, const detail::TypeId* tag, const void* state) {
  const Editor editor(system_, entity_, "Graph::write_custom");
  const RecordId id = find_custom(editor, node, tag);
  if (id != no_record)
    editor.records().write_extras(editor.records()[id], state, state_size(editor, id));
}

std::vector<NodeInfo> Graph::nodes() const {
  const Editor editor(system_, entity_, "Graph::nodes");
  return editor ? list_nodes(editor.playback(), entity_) : std::vector<NodeInfo>();
}

}  // namespace animkiln
