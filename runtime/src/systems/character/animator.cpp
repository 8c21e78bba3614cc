#include <animkiln/animator.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "runtime/src/graph/inspect.h"
#include "runtime/src/graph/nodes/crossfade.h"
#include "runtime/src/systems/character/editor.h"

// An animator's root is a chain of its numbered layers, the highest first, that ends in the base.
namespace animkiln {
namespace {

using detail::Editor;
using detail::no_record;
using detail::NodeRecords;
using detail::RecordId;
using detail::RecordKind;

// Playing on an unused layer makes the layer, an empty overlay, a fade in and one out, and maybe an
// empty base.
constexpr std::size_t records_for_layer = 5;

Node base_node(const Editor& editor) {
  const RecordId base = editor ? editor.records().base() : no_record;
  return base != no_record ? editor.handle(faded_in(editor.records(), base)) : Node{};
}

RecordId find_layer(const NodeRecords& records, std::size_t number) {
  for (RecordId id = records.root; id != no_record && records[id].numbered;
       id = records[id].first) {
    if (records[id].detail == number) return id;
  }
  return no_record;
}

RecordId overlay_of(const NodeRecords& records, RecordId layer) {
  return layer != no_record ? records[records[layer].first].next : no_record;
}

RecordId make_layer(NodeRecords& records, std::size_t number) {
  if (records.root == no_record) records.root = records.take(RecordKind::empty);
  RecordId below = records.root;
  while (records[below].numbered && records[below].detail > number) below = records[below].first;
  const RecordId layer = records.take(RecordKind::layer);
  records[layer].numbered = true;
  records[layer].detail = static_cast<std::uint16_t>(number);
  records.replace(below, layer);
  records.append(layer, below);
  records.append(layer, records.take(RecordKind::empty));
  return layer;
}

/// Readies a layer for something to play, and returns what plays on it now.
RecordId open_layer(NodeRecords& records, std::size_t number, std::uint32_t mask,
                    const LayerOptions& how) {
  RecordId layer = find_layer(records, number);
  if (layer == no_record) layer = make_layer(records, number);
  records[layer].asset = mask;
  records[layer].model_space = how.space == LayerSpace::model;
  const RecordId overlay = overlay_of(records, layer);
  records[overlay].weight = std::clamp(how.weight, 0.0F, 1.0F);
  // A layer that shows nothing fades in, even if the animator was stopped.
  if (records[overlay].kind == RecordKind::empty) records[overlay].halted = false;
  return overlay;
}

/// The node to put on a layer, which may be the given one inside a `fade_out`.
RecordId with_fade_out(NodeRecords& records, RecordId node, const LayerOptions& how) {
  if (how.fade_out < time_epsilon || records[node].kind != RecordKind::clip) return node;
  const RecordId fade = records.take(RecordKind::fade_out);
  records[fade].duration = static_cast<float>(std::min(how.fade_out, 1e9));
  records[node].halted = false;
  records.append(fade, node);
  return fade;
}

/// Returns the layer's mask.
Result<std::uint32_t> check_layer(const Editor& editor, std::size_t layer,
                                  const LayerOptions& how) {
  if (!editor) return editor.no_character();
  if (layer >= max_layers)
    return editor.error("layers are numbered below " + std::to_string(max_layers));
  if (!std::isfinite(how.weight) || !std::isfinite(how.fade_out))
    return editor.error("a layer's weight and fade_out must be finite");
  return editor.binder().bind_mask(how.mask, editor.model());
}

std::size_t records_to_play(const NodeRecords& records, const PlayOptions& options) {
  if (records.root == no_record) return options.delay > 0 ? 2 : 0;
  return options.fade > 0 || options.delay > 0 ? 1 : 0;
}

void play_on_base(const Editor& editor, RecordId node, const PlayOptions& options) {
  NodeRecords& records = editor.records();
  editor.character().lost_clips = false;
  if (records.root == no_record && options.delay <= 0) {
    records.root = node;
    records[node].halted = false;
    return;
  }
  if (records.root == no_record) records.root = records.take(RecordKind::empty);
  const RecordId base = records.base();
  PlayOptions change = options;
  if (records[base].kind == RecordKind::empty) change.fade = 0;
  fade_to(editor.playback(), base, node, change);
  // A cut leaves nothing of an inertial transition.
  if (change.fade <= 0 && change.delay <= 0) editor.stop_inertia();
}

/// Plays a node again that is at `place` already, or still fading out of it.
bool resume(NodeRecords& records, RecordId place, RecordId node, double fade) {
  if (place == no_record) return false;
  if (place == node || faded_in(records, place) == node) {
    records[place].halted = false;
    return true;
  }
  if (records[place].kind != RecordKind::crossfade || records.parent_of(node) != place)
    return false;
  fade_back(records, place, node, fade);
  return true;
}

Result<> check_playable(const Editor& editor, RecordId node, std::size_t room) {
  if (Result<> fits = editor.check_input(no_record, node); !fits) return fits;
  return editor.records().reserve(room) ? Result<>() : editor.too_many_nodes();
}

}  // namespace

Result<> Animator::play(const Asset& asset, const PlayOptions& options) {
  Editor editor(system_, entity_);
  const auto source =
      editor.prepare(asset, options, editor ? records_to_play(editor.records(), options) : 0);
  if (!source) return source.error();
  play_on_base(editor, make_node(editor.playback(), *source, options), options);
  return {};
}

Result<> Animator::play(Node node, const PlayOptions& options) {
  const Editor editor(system_, entity_);
  const RecordId id = editor.find(node);
  if (id == no_record) return editor.stale_node();
  if (Result<> checked = editor.check_options(options); !checked) return checked;
  NodeRecords& records = editor.records();
  if (resume(records, records.base(), id, options.fade)) return {};
  if (Result<> fits = check_playable(editor, id, records_to_play(records, options)); !fits)
    return fits;
  editor.prepare_change(options);
  play_on_base(editor, id, options);
  return {};
}

void Animator::stop() {
  const Editor editor(system_, entity_, "Animator::stop");
  if (!editor || editor.records().root == no_record) return;
  NodeRecords& records = editor.records();
  RecordId id = records.root;
  for (; records[id].numbered; id = records[id].first)
    records[overlay_of(records, id)].halted = true;
  records[id].halted = true;
}

bool Animator::playing() const {
  const Editor editor(system_, entity_, "Animator::playing");
  const RecordId base = editor ? editor.records().base() : no_record;
  if (base == no_record || editor.records()[base].halted) return false;
  const detail::NodeRecord& current = editor.records()[faded_in(editor.records(), base)];
  return current.kind != RecordKind::empty && !current.finished;
}

void Animator::seek(double time) {
  if (const Node playing = base_node({system_, entity_, "Animator::seek"}))
    graph().seek(playing, time);
}

double Animator::time() const {
  const Node playing = base_node({system_, entity_, "Animator::time"});
  return playing ? graph().time(playing) : 0;
}

void Animator::set_phase(double phase) {
  if (const Node playing = base_node({system_, entity_, "Animator::set_phase"}))
    graph().set_phase(playing, phase);
}

double Animator::phase() const {
  const Node playing = base_node({system_, entity_, "Animator::phase"});
  return playing ? graph().phase(playing) : 0;
}

std::string_view Animator::state() const {
  const Node playing = base_node({system_, entity_, "Animator::state"});
  return playing ? graph().state(playing) : "";
}

Result<> Animator::set_state(Name state, const PlayOptions& options) {
  return graph().set_state(base_node({system_, entity_}), state, options);
}

void Animator::set_speed(float speed) {
  const Editor editor(system_, entity_, "Animator::set_speed");
  if (editor && editor.expect_finite(speed)) editor.records().speed = speed;
}

float Animator::speed() const {
  const Editor editor(system_, entity_, "Animator::speed");
  return editor ? editor.records().speed : 1;
}

void Animator::set(Name parameter, float value) {
  const Editor editor(system_, entity_, "Animator::set");
  if (!editor || !editor.expect_finite(value)) return;
  editor.expect_parameter(parameter);
  detail::NodeRecord* record = editor.records().find_parameter(parameter);
  if (record == nullptr && editor.records().reserve(1))
    record = &editor.records().add_parameter(parameter, value);
  if (record == nullptr) return;
  record->weight = value;
  record->stamp(editor.now());
}

float Animator::parameter(Name parameter) const {
  const Editor editor(system_, entity_, "Animator::parameter");
  if (!editor) return 0;
  editor.expect_parameter(parameter);
  return editor.records().parameter(parameter);
}

std::vector<ClipWeight> Animator::weights() const {
  const Editor editor(system_, entity_, "Animator::weights");
  return editor ? clip_weights(editor.playback(), editor.records().root)
                : std::vector<ClipWeight>();
}

float Animator::weight(Name clip) const {
  const Editor editor(system_, entity_, "Animator::weight");
  return editor ? clip_weight(editor.playback(), editor.records().root, clip) : 0;
}

bool Animator::in_window(Name window) const {
  const Editor editor(system_, entity_, "Animator::in_window");
  bool open = false;
  if (editor) for_each_open_window(editor.playback(), [&](Name name) { open |= name == window; });
  return open;
}

std::vector<std::string_view> Animator::windows() const {
  const Editor editor(system_, entity_, "Animator::windows");
  std::vector<std::string_view> open;
  if (!editor) return open;
  for_each_open_window(editor.playback(), [&](std::string_view name) {
    if (std::ranges::find(open, name) == open.end()) open.push_back(name);
  });
  return open;
}

Result<> Animator::play_layer(std::size_t layer, const Asset& asset, const LayerOptions& how,
                              const PlayOptions& options) {
  Editor editor(system_, entity_);
  const Result<std::uint32_t> mask = check_layer(editor, layer, how);
  if (!mask) return asset.error("cannot be played on a layer: " + mask.error().message);
  const auto source = editor.prepare(asset, options, records_for_layer);
  if (!source) return source.error();
  const RecordId node = make_node(editor.playback(), *source, options);
  const RecordId place = open_layer(editor.records(), layer, *mask, how);
  fade_to(editor.playback(), place, with_fade_out(editor.records(), node, how), options);
  editor.character().lost_clips = false;
  return {};
}

Result<> Animator::play_layer(std::size_t layer, Node node, const LayerOptions& how,
                              const PlayOptions& options) {
  const Editor editor(system_, entity_);
  const Result<std::uint32_t> mask = check_layer(editor, layer, how);
  if (!mask) return mask.error();
  const RecordId id = editor.find(node);
  if (id == no_record) return editor.stale_node();
  if (Result<> checked = editor.check_options(options); !checked) return checked;
  NodeRecords& records = editor.records();
  const bool resumed =
      resume(records, overlay_of(records, find_layer(records, layer)), id, options.fade);
  if (!resumed) {
    if (Result<> fits = check_playable(editor, id, records_for_layer); !fits) return fits;
  }
  const RecordId place = open_layer(records, layer, *mask, how);
  editor.prepare_change(options);
  if (!resumed) fade_to(editor.playback(), place, with_fade_out(records, id, how), options);
  editor.character().lost_clips = false;
  return {};
}

void Animator::set_layer_weight(std::size_t layer, float weight) {
  const Editor editor(system_, entity_, "Animator::set_layer_weight");
  if (editor && editor.expect_finite(weight))
    graph().set_weight(layer_node(layer), std::clamp(weight, 0.0F, 1.0F));
}

void Animator::clear_layer(std::size_t layer, double fade) {
  const Editor editor(system_, entity_, "Animator::clear_layer");
  const RecordId overlay =
      editor ? overlay_of(editor.records(), find_layer(editor.records(), layer)) : no_record;
  if (overlay == no_record || !editor.expect_finite(fade) || !editor.records().reserve(2)) return;
  fade_to(editor.playback(), overlay, editor.records().take(RecordKind::empty), {.fade = fade});
}

void Animator::set_root_motion_mode(RootMotionMode mode) {
  if (const Editor editor(system_, entity_, "Animator::set_root_motion_mode"); editor)
    editor.character().root_motion_mode =
        mode == RootMotionMode::apply ? mode : RootMotionMode::report;
}

RootMotion Animator::root_motion() const {
  const Editor editor(system_, entity_, "Animator::root_motion");
  const detail::Motion motion = editor ? editor.character().motion : detail::Motion{};
  return {{motion.x, motion.y, motion.z}, motion.yaw};
}

void Animator::set_pose_interval(std::uint16_t updates) {
  const Editor editor(system_, entity_, "Animator::set_pose_interval");
  if (!editor) return;
  // One that comes back into view must not show the pose that it left with.
  if (editor.character().pose_interval == 0) editor.character().overdue = true;
  editor.character().pose_interval = updates;
}

Node Animator::node() const { return base_node({system_, entity_, "Animator::node"}); }

Node Animator::layer_node(std::size_t layer) const {
  const Editor editor(system_, entity_, "Animator::layer_node");
  const RecordId overlay =
      editor ? overlay_of(editor.records(), find_layer(editor.records(), layer)) : no_record;
  return overlay != no_record ? editor.handle(faded_in(editor.records(), overlay)) : Node{};
}

}  // namespace animkiln
