#include "runtime/src/graph/clocks.h"

namespace animkiln::detail {
namespace {

/// The input whose clock stands for a node's, or `no_record`.
RecordId leading_input(const Playback& playback, RecordId id) {
  const NodeRecord& record = playback.records[id];
  if (ops_of(record.kind).inputs == Inputs::crossfade && record.started)
    return playback.records.last_input(id);
  RecordId heaviest = record.first;
  float most = 0;
  for_each_input(playback, record, [&](RecordId input, float share) {
    if (share <= most) return;
    most = share;
    heaviest = input;
  });
  return heaviest;
}

bool shows_something(const NodeRecords& records, RecordId id) {
  if (id == no_record) return false;
  if (records[id].samples_clips()) return true;
  for (RecordId input = records[id].first; input != no_record; input = records[input].next) {
    if (shows_something(records, input)) return true;
  }
  return false;
}

}  // namespace

bool reserve_node(const Playback& playback, NodeSource source, std::size_t more) {
  const NodeOps& ops = ops_of(source.kind);
  if (ops.records_to_start != nullptr) more += ops.records_to_start(playback, source.index);
  return playback.records.reserve(1 + ops.reserved_inputs + more);
}

RecordId make_node(const Playback& playback, NodeSource source, const PlayOptions& options) {
  NodeRecords& records = playback.records;
  const RecordId id = records.take(source.kind);
  NodeRecord& record = records[id];
  record.asset = source.index;
  record.speed = options.speed;
  record.backwards = options.speed < 0;
  if (const auto start = ops_of(source.kind).start) start(playback, id, options);
  if (options.time) {
    set_clock(playback, id, *options.time, ClockUnit::seconds);
    // Unlike a seek, starting at an event's time reaches it.
    records[record.first != no_record ? record.first : id].started = false;
  }
  return id;
}

ClockReading read_clock(const Playback& playback, RecordId id) {
  for (; id != no_record; id = leading_input(playback, id)) {
    const NodeRecord& record = playback.records[id];
    if (const auto read = ops_of(record.kind).read_clock) return read(playback, record);
  }
  return {};
}

void set_clock(const Playback& playback, RecordId id, double value, ClockUnit unit) {
  const NodeRecord& record = playback.records[id];
  if (const auto seek = ops_of(record.kind).seek) {
    seek(playback, id, value, unit);
  } else if (record.is_mixer()) {
    for_each_input(playback, record,
                   [&](RecordId input, float) { set_clock(playback, input, value, unit); });
  } else if (record.first != no_record) {
    set_clock(playback, leading_input(playback, id), value, unit);
  }
}

bool repair(const Playback& playback, const Reload& reload) {
  NodeRecords& records = playback.records;
  const bool showed = shows_something(records, records.root);
  playback.mixer.invalidate();
  // Nodes that sample clips go first, since the others may make new ones, which need no repair.
  for (const bool samples_clips : {true, false}) {
    for (RecordId id = 0; id < records.capacity(); ++id) {
      if (!records[id].is_node() || records[id].samples_clips() != samples_clips) continue;
      if (const auto repair_node = ops_of(records[id].kind).repair)
        repair_node(playback, id, reload);
    }
  }
  return !showed || shows_something(records, records.root);
}

}  // namespace animkiln::detail
