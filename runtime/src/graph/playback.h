#pragma once

#include <algorithm>

#include "runtime/src/graph/blend_mix.h"
#include "runtime/src/graph/library.h"
#include "runtime/src/graph/node_records.h"

// Reading a graph: who feeds whom, and with what share.
namespace animkiln::detail {

/// A character's records with all that it takes to make sense of them.
struct Playback {
  NodeRecords& records;
  const Library& library;
  BlendMixer& mixer;

  const BlendMix& mix(const NodeRecord& blend) const {
    return mixer.mix(records, library, blend.asset);
  }
};

/// From 0 to 1.
inline double fade_progress(const NodeRecord& fade) {
  if (!fade.started) return 0;
  return fade.time < fade.duration ? fade.time / fade.duration : 1;
}

/// An input's share of a crossfade.
inline double fade_share(const NodeRecord& input, double progress) {
  return input.weight * (1 - progress) + (input.next == no_record ? progress : 0);
}

/// What turns the weights of a mixer's inputs into shares; 0 if none has any.
inline double mixer_scale(const NodeRecords& records, const NodeRecord& mixer) {
  double sum = 0;
  for (RecordId id = mixer.first; id != no_record; id = records[id].next) sum += records[id].weight;
  return sum > 0 ? 1 / sum : 0;
}

inline float layer_weight(const NodeRecords& records, const Library& library,
                          const NodeRecord& layer) {
  const float weight = records[records[layer.first].next].weight;
  return library.masks[layer.asset].lost ? 0 : std::min(weight, 1.0F);
}

/// In `nodes/fade_out.cpp`.
float fade_out_share(const Playback& playback, const NodeRecord& fade_out);

/// Calls `visit(input, share)` for each input of a node. A layer's base has a share of 1.
template <class Visit>
void for_each_input(const Playback& playback, const NodeRecord& record, Visit visit) {
  const NodeRecords& records = playback.records;
  const Inputs inputs = ops_of(record.kind).inputs;
  if (inputs == Inputs::weighted) {
    const double scale = mixer_scale(records, record);
    for (RecordId id = record.first; id != no_record; id = records[id].next) {
      visit(id, static_cast<float>(records[id].weight * scale));
    }
  } else if (inputs == Inputs::crossfade) {
    const double progress = fade_progress(record);
    for (RecordId id = record.first; id != no_record; id = records[id].next) {
      visit(id, static_cast<float>(fade_share(records[id], progress)));
    }
  } else if (record.first != no_record) {
    visit(record.first, inputs == Inputs::dwindling ? fade_out_share(playback, record) : 1.0F);
    if (inputs != Inputs::layered) return;
    visit(records[record.first].next, layer_weight(records, playback.library, record));
  }
}

}  // namespace animkiln::detail
