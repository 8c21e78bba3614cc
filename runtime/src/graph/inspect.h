#pragma once

#include <animkiln/animator.h>

#include <vector>

#include "runtime/src/graph/playback.h"

// What a graph shows a game of itself.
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
};

/// What `NodeOps::visit_clips` calls for each.
struct ClipVisit {
  void (*call)(void* context, const PlayingClip& clip);
  void* context;

  void operator()(const PlayingClip& clip) const { call(context, clip); }
};

/// Each clip's share of a node's pose, leaving out what layers lay over it.
std::vector<ClipWeight> clip_weights(const Playback& playback, RecordId id);
float clip_weight(const Playback& playback, RecordId id, Name clip);

void append_voices(const Playback& playback, Entity entity, Vector<Voice>& voices);

std::vector<NodeInfo> list_nodes(const Playback& playback, Entity entity);

}  // namespace animkiln::detail
