#include "runtime/src/graph/inspect.h"

#include <algorithm>
#include <array>

#include "runtime/src/graph/nodes.h"

namespace animkiln {
namespace detail {
namespace {

/// A clip node, or one of a blend's clips.
struct PlayingClip {
  const BoundClip& clip;
  std::uint64_t key = 0;  ///< Tells it from the character's others.
  Timeline timeline;
  double position = 0;  ///< Within the timeline's period.
  double rate = 1;
  float weight = 1;
  bool wrapped = false;
  bool running = true;
};

struct Inherited {
  float weight = 1;
  double rate = 1;
  bool running = true;
  bool with_overlays = false;
};

template <class Visit>
void for_each_blend_clip(const Playback& playback, const Cell& cell, const Inherited& from,
                         Visit& visit) {
  const std::vector<BlendInput>& inputs = playback.library.blends[cell.asset].inputs;
  const BlendMix& mix = playback.mix(cell);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const BoundClip& clip = playback.library.clips[inputs[i].clip];
    const double duration = clip.timeline.duration;
    const double cycles = input_cycles(playback.cells, cell, inputs[i], duration);
    const double position = shown_time(cycles, duration, cell.backwards);
    const double synced_pace = mix.cycle > 0 ? duration / mix.cycle : 0;
    const bool wrapped = cycles * duration >= duration - time_epsilon;
    visit(PlayingClip{clip,
                      cell.serial | std::uint64_t{i} << 32U,
                      {duration, LoopMode::loop},
                      position,
                      from.rate * (inputs[i].sync ? synced_pace : 1),
                      from.weight * mix.weights[i],
                      wrapped || (inputs[i].sync && cell.wrapped),
                      from.running});
  }
}

template <class Visit>
void for_each_clip(const Playback& playback, CellId id, Inherited from, Visit&& visit) {
  if (id == no_cell) return;
  const Cell& cell = playback.cells[id];
  from.rate *= cell.speed;
  from.running = from.running && !cell.halted && !cell.finished;
  if (cell.kind == CellKind::clip) {
    return visit(PlayingClip{playback.library.clips[cell.asset], cell.serial,
                             playback.library.timeline(cell), cell.time, from.rate, from.weight,
                             cell.wrapped, from.running});
  }
  if (cell.kind == CellKind::blend) return for_each_blend_clip(playback, cell, from, visit);
  for_each_input(playback, cell, [&](CellId input, float share) {
    if (cell.kind == CellKind::layer && input != cell.first && !from.with_overlays) return;
    Inherited own = from;
    own.weight *= share;
    for_each_clip(playback, input, own, visit);
  });
}

std::uint64_t voice_id(Entity entity, std::uint64_t key, std::size_t sound) {
  std::uint64_t id = 0;
  for (const std::uint64_t part :
       {entity.index | std::uint64_t{entity.generation} << 32U, key, std::uint64_t{sound}}) {
    id = (id ^ part) * 0x9E3779B97F4A7C15U;
    id ^= id >> 32U;
  }
  return id;
}

std::string_view node_name(const Library& library, const Cell& cell) {
  switch (cell.kind) {
    case CellKind::clip:
      return library.clips[cell.asset].view->name();
    case CellKind::blend:
      return library.blends[cell.asset].view->name();
    case CellKind::controller:
      return library.controllers[cell.asset].view->name();
    case CellKind::layer:
      return library.masks[cell.asset].name;
    case CellKind::custom:
      return library.types[cell.asset]->name;
    default:
      return {};
  }
}

void list_blend_clips(const Playback& playback, CellId id, std::vector<NodeInfo>& rows) {
  const std::size_t parent = rows.size() - 1;
  for_each_clip(playback, id, {}, [&](const PlayingClip& playing) {
    rows.push_back({.kind = NodeKind::clip,
                    .parent = parent,
                    .name = playing.clip.view->name(),
                    .weight = playing.weight,
                    .total_weight = rows[parent].total_weight * playing.weight,
                    .time = playing.position,
                    .duration = playing.timeline.duration});
  });
}

void list(const Playback& playback, Node node, std::optional<std::size_t> parent, float share,
          std::vector<NodeInfo>& rows) {
  const auto id = static_cast<CellId>(node.index);
  const Cell& cell = playback.cells[id];
  const Reading clock = read_clock(playback, id);
  const bool fades = cell.kind == CellKind::crossfade;
  node.serial = cell.serial;
  const std::size_t row = rows.size();
  rows.push_back({.node = node,
                  .kind = static_cast<NodeKind>(cell.kind),
                  .parent = parent,
                  .name = node_name(playback.library, cell),
                  .state = state_name(playback.library, cell),
                  .weight = share,
                  .total_weight = parent ? rows[*parent].total_weight * share : share,
                  .speed = cell.speed,
                  .time = fades ? cell.time : clock.time,
                  .duration = fades ? cell.duration : clock.cycle});
  if (cell.kind == CellKind::clip) rows[row].duration = playback.library.timeline(cell).duration;
  if (cell.kind == CellKind::blend) list_blend_clips(playback, id, rows);
  for_each_input(playback, cell, [&](CellId input, float input_share) {
    list(playback, {node.entity, input}, row, input_share, rows);
  });
}

}  // namespace

std::vector<ClipWeight> clip_weights(const Playback& playback, CellId id) {
  std::vector<ClipWeight> weights;
  for_each_clip(playback, id, {}, [&](const PlayingClip& playing) {
    const std::string_view name = playing.clip.view->name();
    const auto known = std::find_if(weights.begin(), weights.end(),
                                    [&](const ClipWeight& other) { return other.clip == name; });
    (known != weights.end() ? *known : weights.emplace_back(ClipWeight{name})).weight +=
        playing.weight;
  });
  return weights;
}

float clip_weight(const Playback& playback, CellId id, Name clip) {
  float weight = 0;
  for_each_clip(playback, id, {}, [&](const PlayingClip& playing) {
    if (Name(playing.clip.view->name()) == clip) weight += playing.weight;
  });
  return weight;
}

void append_voices(const Playback& playback, Entity entity, std::vector<Voice>& voices) {
  const Inherited top{.rate = playback.cells.speed, .with_overlays = true};
  for_each_clip(playback, playback.cells.root, top, [&](const PlayingClip& playing) {
    if (playing.weight <= 0 || !playing.running) return;
    const Clip& clip = *playing.clip.view;
    for (std::size_t i = 0; i < clip.sound_count(); ++i) {
      const ClipSound sound = clip.sound(i);
      double time = playing.position - sound.time;
      if (time < -time_epsilon) {
        if (!playing.wrapped || playing.rate < 0) continue;
        time += playing.timeline.period();
      }
      voices.push_back({entity, voice_id(entity, playing.key, i), sound.name, clip.name(),
                        std::max(time, 0.0), static_cast<float>(playing.rate),
                        sound.gain * playing.weight});
    }
  });
}

std::vector<NodeInfo> list_nodes(const Playback& playback, Entity entity) {
  std::vector<NodeInfo> rows;
  if (playback.cells.root != no_cell) list(playback, {entity, playback.cells.root}, {}, 1, rows);
  return rows;
}

std::string_view state_name(const Library& library, const Cell& cell) {
  if (cell.kind != CellKind::controller) return {};
  return library.controllers[cell.asset].states[cell.detail].name;
}

}  // namespace detail

std::string_view kind_name(NodeKind kind) {
  static constexpr std::array<std::string_view, 8> names{
      "empty", "clip", "mixer", "crossfade", "blend", "layer", "controller", "custom"};
  const auto index = static_cast<std::size_t>(kind);
  return index < names.size() ? names[index] : "node";
}

}  // namespace animkiln
