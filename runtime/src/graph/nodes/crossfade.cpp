#include "runtime/src/graph/nodes/crossfade.h"

#include <limits>
#include <utility>

#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/sync_markers.h"

// A crossfade: `time` is the seconds since its start, and `duration` its length. Each input's
// `weight` is the share that it had when the fade began.
namespace animkiln::detail {
namespace {

// Delayed fades nest until their turn comes. Past this many, the oldest begins early.
constexpr std::size_t max_waiting_fades = 16;

bool is_waiting(const NodeRecord& record) {
  return record.kind == RecordKind::crossfade && !record.started;
}

float stored_duration(double seconds) {
  return static_cast<float>(std::min<double>(seconds, std::numeric_limits<float>::max()));
}

void freeze(NodeRecords& records, const NodeRecord& fade) {
  const double progress = fade_progress(fade);
  for (RecordId id = fade.first; id != no_record; id = records[id].next) {
    records[id].weight = static_cast<float>(fade_share(records[id], progress));
  }
}

/// Replaces a crossfade's first input, which is itself a crossfade, with that one's inputs.
void absorb(NodeRecords& records, NodeRecord& fade) {
  const RecordId inner = fade.first;
  freeze(records, records[inner]);
  records[records.last_input(inner)].next = records[inner].next;
  fade.first = std::exchange(records[inner].first, no_record);
  records.release(inner);
}

/// Drops outgoing inputs that have no weight, and the lightest if there are too many.
void prune(NodeRecords& records, const NodeRecord& fade) {
  for (;;) {
    std::size_t count = 0;
    RecordId lightest = fade.first;
    for (RecordId id = fade.first; records[id].next != no_record; id = records[id].next) {
      ++count;
      if (records[id].weight < records[lightest].weight) lightest = id;
    }
    if (count <= 1 || (count <= max_fading_out && records[lightest].weight > 0)) break;
    records.unlink(lightest);
    records.release(lightest);
  }
  const double scale = mixer_scale(records, fade);
  for (RecordId id = fade.first; id != no_record; id = records[id].next) {
    records[id].weight = static_cast<float>(records[id].weight * scale);
  }
}

/// Ends a crossfade's delay. A fade that it interrupts gives it its inputs, with frozen weights.
void begin_fade(const Playback& playback, RecordId fade) {
  NodeRecords& records = playback.records;
  NodeRecord& record = records[fade];
  // What was due to start later has been overtaken.
  while (is_waiting(records[record.first]))
    collapse(records, record.first, records[record.first].first);
  if (record.synced) synchronise(playback, record.first, records.last_input(fade));
  if (records[record.first].kind == RecordKind::crossfade) absorb(records, record);
  prune(records, record);
  for (RecordId id = record.first; record.muted && records[id].next != no_record;
       id = records[id].next)
    records[id].muted = true;
  record.muted = record.synced = false;
  record.inertial = record.inertial && record.duration > 0;
  record.started = true;
  record.time = 0;
}

RootMotionDelta advance_inputs(Advancer& advancer, const NodeRecord& fade,
                               const Interval& interval) {
  const double progress = fade_progress(fade);
  RootMotionDelta delta;
  for (RecordId id = fade.first, next = no_record; id != no_record; id = next) {
    const NodeRecord& input = advancer.records[id];
    next = input.next;
    const double now = fade_share(input, progress);
    const double slope = (fade_share(input, 1) - input.weight) / fade.duration;
    const Share share{interval.share, now - slope * interval.begin, slope};
    const Interval own =
        interval.for_input(share, (next != no_record ? Interval::fading_out : 0) |
                                      (input.muted && input.kind != RecordKind::crossfade
                                           ? Interval::muted | Interval::silenced
                                           : 0));
    delta.mix_in(advancer.advance(id, own), static_cast<float>(now + slope * interval.dt / 2));
  }
  return delta;
}

RootMotionDelta advance_crossfade(Advancer& advancer, RecordId id, const Interval& whole) {
  NodeRecords& records = advancer.records;
  NodeRecord& fade = records[id];
  Interval interval = whole;
  RootMotionDelta delta;
  if (interval.is(Interval::look_ahead) && !fade.started)
    return advancer.advance(fade.first, interval);
  if (interval.is(Interval::look_ahead) && fade.inertial)
    return advance_inputs(advancer, fade, interval);
  if (!fade.started) {
    const double wait = std::min(-fade.time, interval.dt);
    delta = advancer.advance(fade.first, interval.first(wait));
    fade.time += wait;
    if (fade.time < -time_epsilon) return delta;
    begin_fade(advancer.playback, id);
    interval = interval.after(wait);
  }
  if (advancer.stops_for(fade, interval)) return delta;
  fade.inertial = false;
  const double left = fade.duration - fade.time;
  const double during = std::min(left, interval.dt);
  if (fade.duration > 0) delta.append(advance_inputs(advancer, fade, interval.first(during)));
  fade.time += during;
  if (left > interval.dt + time_epsilon) return delta;
  const RecordId incoming = records.last_input(id);
  collapse(records, id, incoming);
  if (during < interval.dt) delta.append(advancer.advance(incoming, interval.after(during)));
  return delta;
}

void limit_waiting(const Playback& playback, RecordId id) {
  const NodeRecords& records = playback.records;
  for (std::size_t count = 1; is_waiting(records[id]); id = records[id].first, ++count) {
    if (count == max_waiting_fades) begin_fade(playback, id);
  }
}

}  // namespace

void collapse(NodeRecords& records, RecordId fade, RecordId input) {
  records.unlink(input);
  records.replace(fade, input);
  records.release(fade);
}

void fade_to(const Playback& playback, RecordId from, RecordId to, const PlayOptions& options) {
  NodeRecords& records = playback.records;
  const double seconds = records[from].halted ? 0 : options.fade;
  const double delay = options.delay;
  records[to].halted = false;
  if (seconds <= 0 && delay <= 0) {
    if (options.sync) synchronise(playback, from, to);
    records.replace(from, to);
    records.release(from);
    return;
  }
  limit_waiting(playback, from);
  const RecordId id = records.take(RecordKind::crossfade);
  records.replace(from, id);
  records.append(id, from);
  records.append(id, to);
  records[to].weight = 0;
  records[id].duration = stored_duration(std::max(seconds, 0.0));
  records[id].time = -delay;
  records[id].muted = options.mute_outgoing;
  records[id].inertial = options.inertial;
  records[id].synced = options.sync;
  if (delay <= 0) begin_fade(playback, id);
}

void fade_back(NodeRecords& records, RecordId fade, RecordId input, double seconds) {
  records[input].muted = false;
  if (seconds <= 0 || records[fade].halted || !records[fade].started) {
    records[input].halted = false;
    return collapse(records, fade, input);
  }
  freeze(records, records[fade]);
  records.unlink(input);
  records.append(fade, input);
  records[fade].time = 0;
  records[fade].duration = stored_duration(seconds);
}

RecordId faded_in(const NodeRecords& records, RecordId id) {
  while (records[id].kind == RecordKind::crossfade || records[id].kind == RecordKind::fade_out)
    id = records.last_input(id);
  return id;
}

constinit const NodeOps crossfade_node{
    .listed_as = NodeKind::crossfade,
    .inputs = Inputs::crossfade,
    .advance = advance_crossfade,
};

}  // namespace animkiln::detail
