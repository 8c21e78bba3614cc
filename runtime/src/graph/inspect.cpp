#include "runtime/src/graph/inspect.h"

#include <algorithm>
#include <array>

#include "runtime/src/graph/clocks.h"
#include "runtime/src/graph/nodes/controller.h"

namespace animkiln {
namespace detail {
namespace {

std::uint64_t voice_id(Entity entity, std::uint64_t key, std::size_t sound) {
  std::uint64_t id = 0;
  for (const std::uint64_t part :
       {entity.index | std::uint64_t{entity.generation} << 32U, key, std::uint64_t{sound}}) {
    id = (id ^ part) * 0x9E3779B97F4A7C15U;
    id ^= id >> 32U;
  }
  return id;
}

std::string_view node_name(const Library& library, const NodeRecord& record) {
  const NodeOps& ops = ops_of(record.kind);
  if (ops.name != nullptr) return ops.name(library, record);
  return ops.make_bound != nullptr ? library.assets[record.asset]->view->name() : "";
}

void list_clips(const Playback& playback, RecordId id, std::vector<NodeInfo>& rows) {
  const std::size_t parent = rows.size() - 1;
  for_each_clip(playback, id, {}, [&](const PlayingClip& playing, const Inherited& /*from*/) {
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
  const auto id = static_cast<RecordId>(node.index);
  const NodeRecord& record = playback.records[id];
  const ClockReading clock = read_clock(playback, id);
  const bool fades = record.kind == RecordKind::crossfade;
  node.serial = record.serial;
  const std::size_t row = rows.size();
  rows.push_back({.node = node,
                  .kind = ops_of(record.kind).listed_as,
                  .parent = parent,
                  .name = node_name(playback.library, record),
                  .state = state_name(playback.library, record),
                  .weight = share,
                  .total_weight = parent ? rows[*parent].total_weight * share : share,
                  .speed = record.speed,
                  .time = fades ? record.time : clock.time,
                  .duration = fades ? record.duration : clock.cycle});
  if (record.kind == RecordKind::clip) {
    rows[row].duration = playback.library.timeline(record).duration;
  } else if (record.samples_clips()) {
    list_clips(playback, id, rows);
  }
  for_each_input(playback, record, [&](RecordId input, float input_share) {
    list(playback, {node.entity, input}, row, input_share, rows);
  });
}

}  // namespace

std::vector<ClipWeight> clip_weights(const Playback& playback, RecordId id) {
  std::vector<ClipWeight> weights;
  for_each_clip(playback, id, {}, [&](const PlayingClip& playing, const Inherited& /*from*/) {
    const std::string_view name = playing.clip.view->name();
    const auto known = std::find_if(weights.begin(), weights.end(),
                                    [&](const ClipWeight& other) { return other.clip == name; });
    (known != weights.end() ? *known : weights.emplace_back(ClipWeight{name})).weight +=
        playing.weight;
  });
  return weights;
}

float clip_weight(const Playback& playback, RecordId id, Name clip) {
  float weight = 0;
  for_each_clip(playback, id, {}, [&](const PlayingClip& playing, const Inherited& /*from*/) {
    if (Name(playing.clip.view->name()) == clip) weight += playing.weight;
  });
  return weight;
}

void append_voices(const Playback& playback, Entity entity, Vector<Voice>& voices) {
  const Inherited top{.rate = playback.records.speed, .with_overlays = true};
  for_each_clip(
      playback, playback.records.root, top, [&](const PlayingClip& playing, const Inherited& from) {
        if (playing.weight <= 0 || !from.running) return;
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
  if (playback.records.root != no_record)
    list(playback, {entity, playback.records.root}, {}, 1, rows);
  return rows;
}

}  // namespace detail

std::string_view kind_name(NodeKind kind) {
  static constexpr std::array<std::string_view, 9> names{
      "empty", "clip", "mixer", "crossfade", "blend", "layer", "controller", "custom", "matcher"};
  const auto index = static_cast<std::size_t>(kind);
  return index < names.size() ? names[index] : "node";
}

}  // namespace animkiln
