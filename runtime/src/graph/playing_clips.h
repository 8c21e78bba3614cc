#pragma once

#include <limits>

#include "runtime/src/graph/playback.h"

namespace animkiln::detail {

/// A clip that a node samples.
struct PlayingClip {
  const BoundClip& clip;
  std::uint64_t key = 0;  ///< Tells it from the character's others.
  Timeline timeline;
  double position = 0;  ///< Within the timeline's period.
  double rate = 1;      ///< This and the weight are relative to the node.
  float weight = 1;
  bool wrapped = false;
  /// The node's seconds for which the rate holds.
  double steady_for = std::numeric_limits<double>::infinity();
};

/// What `NodeOps::visit_clips` calls for each.
struct ClipVisit {
  void (*call)(void* context, const PlayingClip& clip);
  void* context;

  void operator()(const PlayingClip& clip) const { call(context, clip); }
};

/// What the nodes above a clip make of it.
struct Inherited {
  float weight = 1;
  double rate = 1;
  double delay = 0;     ///< The seconds until it starts.
  bool running = true;  ///< Time passes for it.
  bool fading_out = false;
  bool with_overlays = false;
};

/// Calls `visit(clip, inherited)` for each below a node, with its rate and weight relative to
/// `from`.
template <class Visit>
void for_each_clip(const Playback& playback, RecordId id, Inherited from, Visit&& visit) {
  if (id == no_record) return;
  const NodeRecord& record = playback.records[id];
  const NodeOps& ops = ops_of(record.kind);
  from.rate *= record.speed;
  from.running = from.running && !record.halted && !record.finished;
  if (ops.visit_clips != nullptr) {
    auto scaled = [&](PlayingClip playing) {
      playing.rate *= from.rate;
      playing.weight *= from.weight;
      visit(playing, from);
    };
    const auto call = [](void* context, const PlayingClip& playing) {
      (*static_cast<decltype(scaled)*>(context))(playing);
    };
    return ops.visit_clips(playback, record, {call, &scaled});
  }
  for_each_input(playback, record, [&](RecordId input, float share) {
    if (ops.inputs == Inputs::layered && input != record.first && !from.with_overlays) return;
    Inherited own = from;
    own.weight *= share;
    if (ops.inputs == Inputs::crossfade) {
      const bool is_incoming = playback.records[input].next == no_record;
      own.fading_out |= record.started && !is_incoming;
      if (!record.started && is_incoming) own.delay -= record.time;
    }
    for_each_clip(playback, input, own, visit);
  });
}

}  // namespace animkiln::detail
