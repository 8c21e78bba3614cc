#pragma once

#include <animkiln/animator.h>

#include <vector>

#include "runtime/src/graph/playing_clips.h"
#include "runtime/src/graph/windows.h"

// What a graph shows a game of itself.
namespace animkiln::detail {

/// Each clip's share of a node's pose, leaving out what layers lay over it.
std::vector<ClipWeight> clip_weights(const Playback& playback, RecordId id);
float clip_weight(const Playback& playback, RecordId id, Name clip);

/// Calls `visit(name)` for each window that is open, layers included. A name may come twice.
template <class Visit>
void for_each_open_window(const Playback& playback, Visit visit) {
  const auto visit_clip = [&](const PlayingClip& playing, const Inherited& from) {
    if (playing.weight <= 0 || from.fading_out) return;
    const double time = Clock{playing.position}.time(playing.timeline);
    for (std::size_t i = 0; i < playing.clip.windows.size(); ++i) {
      if (is_open(playing.clip.windows[i], time)) visit(playing.clip.view->window(i).name);
    }
  };
  for_each_clip(playback, playback.records.root, {.with_overlays = true}, visit_clip);
}

void append_voices(const Playback& playback, Entity entity, Vector<Voice>& voices);

std::vector<NodeInfo> list_nodes(const Playback& playback, Entity entity);

}  // namespace animkiln::detail
