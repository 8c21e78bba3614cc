#include "runtime/src/systems/character/editor.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/systems/character/passes/game_passes.h"
#include "runtime/src/systems/character/passes/inertia.h"
#include "runtime/src/systems/character/passes/matching.h"

namespace animkiln::detail {
namespace {

/// Null if there is none.
const char* problem_in(const PlayOptions& options) {
  if (!std::isfinite(options.fade) || !std::isfinite(options.speed) ||
      !std::isfinite(options.delay) || !std::isfinite(options.time.value_or(0))) {
    return "the fade, speed, time and delay must be finite";
  }
  return options.loop > LoopMode::ping_pong ? "there is no such loop mode" : nullptr;
}

}  // namespace

RecordId Editor::find(Node node) const {
  if (!slot_) return no_record;
  const auto id = static_cast<RecordId>(node.index);
  if (node.entity == entity_ && node.index < records().capacity() && records()[id].is_node() &&
      records()[id].serial == node.serial)
    return id;
  if (node && !call_.empty())
    report_misuse(Misuse::stale_node, call_, "the node has gone, or belongs to another character");
  return no_record;
}

void Editor::report_no_character() const {
  system_ != nullptr ? report_missing(system_->world(), entity_, call_, "model")
                     : report_stale_entity(entity_, call_);
}

void Editor::check_parameter(Name parameter) const {
  // The game's own nodes and passes may read any parameter.
  const auto is_custom = [](const NodeRecord& record) { return record.kind == RecordKind::custom; };
  const auto* passes = find_system<GamePasses>(system_->world());
  if (std::ranges::any_of(records().used(), is_custom) ||
      (passes != nullptr && passes->has_any(entity_)) ||
      any_pass_reads(system_->world(), entity_, parameter))
    return;
  binder().expect_parameter(parameter, call_);
}

Node Editor::handle(RecordId id) const {
  return id == no_record ? Node{} : Node{entity_, id, records()[id].serial};
}

Result<NodeSource> Editor::prepare(const Asset& asset, const PlayOptions& options,
                                   std::size_t more) {
  if (!slot_) return asset.error("cannot be played: " + no_character().message);
  if (const char* problem = problem_in(options))
    return asset.error(std::string("cannot be played: ") + problem);
  Result<NodeSource> source = binder().bind(asset, model());
  if (source && !reserve_node(playback(), *source, more)) return too_many_nodes();
  if (source)
    prepare_change({.inertial = options.inertial || binder().library().is_inertial(*source)});
  if (source && binder().library().is_steered(*source)) allow_matching(system_->world(), slot_);
  return source;
}

void Editor::prepare_change(const PlayOptions& options) const {
  if (options.inertial) allow_inertia(system_->world(), slot_);
}

void Editor::stop_inertia() const {
  if (character().has_inertia) find_system<InertiaPass>(system_->world())->of(entity_).stop();
}

bool Editor::is_editable(RecordId id) const {
  if (records()[id].numbered) return false;
  for (RecordId above = records().parent_of(id); above != no_record;
       above = records().parent_of(above)) {
    if (records()[above].kind == RecordKind::controller) return false;
  }
  return true;
}

RecordId Editor::place_of(RecordId id) const {
  for (;;) {
    const RecordId parent = records().parent_of(id);
    const RecordKind kind = parent != no_record ? records()[parent].kind : RecordKind::empty;
    const bool coming_in = kind == RecordKind::crossfade && records()[id].next == no_record;
    if (!coming_in && kind != RecordKind::fade_out) return id;
    id = parent;
  }
}

Result<> Editor::check_input(RecordId place, RecordId input) const {
  std::size_t depth = height(input);
  for (RecordId above = place; above != no_record; above = records().parent_of(above)) {
    if (above == input) return error("a node cannot feed itself: that would make a cycle");
    ++depth;
  }
  if (!records().is_free(input)) return error("the node is in use: disconnect it first");
  return depth <= max_graph_depth ? Result<>() : too_deep();
}

std::size_t Editor::height(RecordId id) const {
  std::size_t below = 0;
  for (RecordId input = records()[id].first; input != no_record; input = records()[input].next) {
    below = std::max(below, height(input));
  }
  return below + 1;
}

Result<> Editor::check_options(const PlayOptions& options) const {
  const char* problem = problem_in(options);
  return problem != nullptr ? error(problem) : Result<>();
}

Error Editor::error(std::string_view cause) const {
  const std::string message = (describe(entity_) + ": ").append(cause);
  return slot_ ? slot_.crowd->model->error("on " + message) : Error{message};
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
