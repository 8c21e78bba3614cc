#pragma once

#include <animkiln/animator.h>

#include <vector>

#include "runtime/src/graph/walk.h"

// What a graph shows a game of itself.
namespace animkiln::detail {

/// Each clip's share of a node's pose, leaving out what layers lay over it.
std::vector<ClipWeight> clip_weights(const Playback& playback, CellId id);
float clip_weight(const Playback& playback, CellId id, Name clip);

void append_voices(const Playback& playback, Entity entity, std::vector<Voice>& voices);

std::vector<NodeInfo> list_nodes(const Playback& playback, Entity entity);

/// Of a controller; empty for any other node.
std::string_view state_name(const Library& library, const Cell& cell);

}  // namespace animkiln::detail
