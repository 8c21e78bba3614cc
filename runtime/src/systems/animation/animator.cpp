#include <animkiln/animator.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "runtime/src/graph/fades.h"
#include "runtime/src/graph/inspect.h"
#include "runtime/src/systems/animation/editor.h"

// An animator's root is a chain of its numbered layers, the highest first, that ends in the base.
namespace animkiln {
namespace {

using detail::CellId;
using detail::CellKind;
using detail::Cells;
using detail::Editor;
using detail::no_cell;

// Playing on an unused layer makes the layer, an empty overlay, a fade, and maybe an empty base.
constexpr std::size_t cells_for_layer = 4;

CellId base_of(const Cells& cells) {
  CellId id = cells.root;
  while (id != no_cell && cells[id].numbered) id = cells[id].first;
  return id;
}

CellId find_layer(const Cells& cells, std::size_t number) {
  for (CellId id = cells.root; id != no_cell && cells[id].numbered; id = cells[id].first) {
    if (cells[id].detail == number) return id;
  }
  return no_cell;
}

CellId overlay_of(const Cells& cells, CellId layer) {
  return layer != no_cell ? cells[cells[layer].first].next : no_cell;
}

CellId make_layer(Cells& cells, std::size_t number) {
  if (cells.root == no_cell) cells.root = cells.take(CellKind::empty);
  CellId below = cells.root;
  while (cells[below].numbered && cells[below].detail > number) below = cells[below].first;
  const CellId layer = cells.take(CellKind::layer);
  cells[layer].numbered = true;
  cells[layer].detail = static_cast<std::uint16_t>(number);
  cells.replace(below, layer);
  cells.append(layer, below);
  cells.append(layer, cells.take(CellKind::empty));
  return layer;
}

/// Readies a layer for something to play, and returns what plays on it now.
CellId open_layer(Cells& cells, std::size_t number, std::uint32_t mask, float weight) {
  CellId layer = find_layer(cells, number);
  if (layer == no_cell) layer = make_layer(cells, number);
  cells[layer].asset = mask;
  const CellId overlay = overlay_of(cells, layer);
  cells[overlay].weight = std::clamp(weight, 0.0F, 1.0F);
  // A layer that shows nothing fades in, even if the animator was stopped.
  if (cells[overlay].kind == CellKind::empty) cells[overlay].halted = false;
  return overlay;
}

/// Returns the layer's mask.
Result<std::uint32_t> check_layer(const Editor& editor, std::size_t layer,
                                  const LayerOptions& how) {
  if (!editor) return editor.no_character();
  if (layer >= max_layers)
    return editor.error("layers are numbered below " + std::to_string(max_layers));
  if (!std::isfinite(how.weight)) return editor.error("a layer's weight must be finite");
  return editor.binder().bind_mask(how.mask, editor.model());
}

std::size_t cells_to_play(const Cells& cells, const PlayOptions& options) {
  if (cells.root == no_cell) return options.delay > 0 ? 2 : 0;
  return options.fade > 0 || options.delay > 0 ? 1 : 0;
}

void play_on_base(const Editor& editor, CellId node, const PlayOptions& options) {
  Cells& cells = editor.cells();
  editor.character().stranded = false;
  if (cells.root == no_cell && options.delay <= 0) {
    cells.root = node;
    cells[node].halted = false;
    return;
  }
  if (cells.root == no_cell) cells.root = cells.take(CellKind::empty);
  const CellId base = base_of(cells);
  const double fade = cells[base].kind == CellKind::empty ? 0 : options.fade;
  fade_to(cells, base, node, fade, options.delay);
}

/// Plays a node again that is at `place` already, or still fading out of it.
bool resume(Cells& cells, CellId place, CellId node, double fade) {
  if (place == no_cell) return false;
  if (place == node || faded_in(cells, place) == node) {
    cells[place].halted = false;
    return true;
  }
  if (cells[place].kind != CellKind::crossfade || cells.parent_of(node) != place) return false;
  fade_back(cells, place, node, fade);
  return true;
}

Result<> check_playable(const Editor& editor, CellId node, std::size_t room) {
  if (Result<> fits = editor.check_input(no_cell, node); !fits) return fits;
  return editor.cells().reserve(room) ? Result<>() : editor.too_many_nodes();
}

}  // namespace

Result<> Animator::play(const Asset& asset, const PlayOptions& options) {
  Editor editor(system_, entity_);
  const auto playable =
      editor.prepare(asset, options, editor ? cells_to_play(editor.cells(), options) : 0);
  if (!playable) return playable.error();
  play_on_base(editor, make_node(editor.playback(), *playable, options), options);
  return {};
}

Result<> Animator::play(Node node, const PlayOptions& options) {
  const Editor editor(system_, entity_);
  const CellId id = editor.find(node);
  if (id == no_cell) return editor.stale_node();
  if (Result<> checked = editor.check_options(options); !checked) return checked;
  Cells& cells = editor.cells();
  if (resume(cells, base_of(cells), id, options.fade)) return {};
  if (Result<> fits = check_playable(editor, id, cells_to_play(cells, options)); !fits) return fits;
  play_on_base(editor, id, options);
  return {};
}

void Animator::stop() {
  const Editor editor(system_, entity_);
  if (!editor || editor.cells().root == no_cell) return;
  Cells& cells = editor.cells();
  CellId id = cells.root;
  for (; cells[id].numbered; id = cells[id].first) cells[overlay_of(cells, id)].halted = true;
  cells[id].halted = true;
}

bool Animator::playing() const {
  const Editor editor(system_, entity_);
  const CellId base = editor ? base_of(editor.cells()) : no_cell;
  if (base == no_cell || editor.cells()[base].halted) return false;
  const detail::Cell& current = editor.cells()[faded_in(editor.cells(), base)];
  return current.kind != CellKind::empty && !current.finished;
}

void Animator::seek(double time) { graph().seek(node(), time); }

double Animator::time() const { return graph().time(node()); }

void Animator::set_phase(double phase) { graph().set_phase(node(), phase); }

double Animator::phase() const { return graph().phase(node()); }

std::string_view Animator::state() const { return graph().state(node()); }

void Animator::set_speed(float speed) {
  const Editor editor(system_, entity_);
  if (editor && std::isfinite(speed)) editor.cells().speed = speed;
}

float Animator::speed() const {
  const Editor editor(system_, entity_);
  return editor ? editor.cells().speed : 1;
}

void Animator::set(Name parameter, float value) {
  const Editor editor(system_, entity_);
  if (!editor || !std::isfinite(value)) return;
  if (float* known = editor.cells().find_parameter(parameter)) {
    *known = value;
  } else if (editor.cells().reserve(1)) {
    editor.cells().add_parameter(parameter, value);
  }
}

float Animator::parameter(Name parameter) const {
  const Editor editor(system_, entity_);
  return editor ? editor.cells().parameter(parameter) : 0;
}

std::vector<ClipWeight> Animator::weights() const {
  Editor editor(system_, entity_);
  return editor ? clip_weights(editor.playback(), editor.cells().root) : std::vector<ClipWeight>();
}

float Animator::weight(Name clip) const {
  Editor editor(system_, entity_);
  return editor ? clip_weight(editor.playback(), editor.cells().root, clip) : 0;
}

Result<> Animator::play_layer(std::size_t layer, const Asset& asset, const LayerOptions& how,
                              const PlayOptions& options) {
  Editor editor(system_, entity_);
  const Result<std::uint32_t> mask = check_layer(editor, layer, how);
  if (!mask) return asset.error("cannot be played on a layer: " + mask.error().message);
  const auto playable = editor.prepare(asset, options, cells_for_layer);
  if (!playable) return playable.error();
  const CellId node = make_node(editor.playback(), *playable, options);
  const CellId place = open_layer(editor.cells(), layer, *mask, how.weight);
  fade_to(editor.cells(), place, node, options.fade, options.delay);
  editor.character().stranded = false;
  return {};
}

Result<> Animator::play_layer(std::size_t layer, Node node, const LayerOptions& how,
                              const PlayOptions& options) {
  const Editor editor(system_, entity_);
  const Result<std::uint32_t> mask = check_layer(editor, layer, how);
  if (!mask) return mask.error();
  const CellId id = editor.find(node);
  if (id == no_cell) return editor.stale_node();
  if (Result<> checked = editor.check_options(options); !checked) return checked;
  Cells& cells = editor.cells();
  const bool resumed = resume(cells, overlay_of(cells, find_layer(cells, layer)), id, options.fade);
  if (!resumed) {
    if (Result<> fits = check_playable(editor, id, cells_for_layer); !fits) return fits;
  }
  const CellId place = open_layer(cells, layer, *mask, how.weight);
  if (!resumed) fade_to(cells, place, id, options.fade, options.delay);
  editor.character().stranded = false;
  return {};
}

void Animator::set_layer_weight(std::size_t layer, float weight) {
  graph().set_weight(layer_node(layer),
                     std::isfinite(weight) ? std::clamp(weight, 0.0F, 1.0F) : weight);
}

void Animator::clear_layer(std::size_t layer, double fade) {
  const Editor editor(system_, entity_);
  const CellId overlay =
      editor ? overlay_of(editor.cells(), find_layer(editor.cells(), layer)) : no_cell;
  if (overlay == no_cell || !std::isfinite(fade) || !editor.cells().reserve(2)) return;
  fade_to(editor.cells(), overlay, editor.cells().take(CellKind::empty), fade);
}

void Animator::set_root_motion_mode(RootMotionMode mode) {
  if (const Editor editor(system_, entity_); editor) editor.character().root_motion_mode = mode;
}

RootMotion Animator::root_motion() const {
  const Editor editor(system_, entity_);
  const detail::Motion motion = editor ? editor.character().motion : detail::Motion{};
  return {{motion.x, motion.y, motion.z}, motion.yaw};
}

void Animator::set_pose_interval(std::uint16_t updates) {
  const Editor editor(system_, entity_);
  if (!editor) return;
  // One that comes back into view must not show the pose that it left with.
  if (editor.character().pose_interval == 0) editor.character().overdue = true;
  editor.character().pose_interval = updates;
}

Node Animator::node() const {
  const Editor editor(system_, entity_);
  const CellId base = editor ? base_of(editor.cells()) : no_cell;
  return base != no_cell ? editor.handle(faded_in(editor.cells(), base)) : Node{};
}

Node Animator::layer_node(std::size_t layer) const {
  const Editor editor(system_, entity_);
  const CellId overlay =
      editor ? overlay_of(editor.cells(), find_layer(editor.cells(), layer)) : no_cell;
  return overlay != no_cell ? editor.handle(faded_in(editor.cells(), overlay)) : Node{};
}

}  // namespace animkiln
