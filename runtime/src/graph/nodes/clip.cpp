#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/clocks.h"
#include "runtime/src/graph/flatten.h"
#include "runtime/src/graph/playing_clips.h"

// A clip: `time` is its `Clock::position`, `asset` indexes `Library::clips`, and `detail` is its
// `stored_loop`. `Advancer` and `Flattener` have its fast paths inline.
namespace animkiln::detail {
namespace {

void start_clip(const Playback& playback, RecordId id, const PlayOptions& options) {
  NodeRecord& record = playback.records[id];
  record.detail = stored_loop(options);
  record.time = Clock::starting(playback.library.timeline(record), record.backwards).position;
}

Coverage clip_coverage(const Playback& playback, RecordId id) {
  return Coverage::of(playback.library.clips[playback.records[id].asset]);
}

ClockReading read_clip(const Playback& playback, const NodeRecord& record) {
  const Timeline timeline = playback.library.timeline(record);
  const double period = timeline.period();
  return {Clock{record.time}.time(timeline),
          period > 0 ? std::clamp(record.time / period, 0.0, 1.0) : 0, period, timeline.repeats()};
}

void seek_clip(const Playback& playback, RecordId id, double value, ClockUnit unit) {
  NodeRecord& record = playback.records[id];
  const Timeline timeline = playback.library.timeline(record);
  Clock clock;
  clock.seek(timeline, unit == ClockUnit::cycles ? value * timeline.period() : value);
  record.time = std::clamp(clock.position, 0.0, timeline.period());
  mark_sought(record);
}

void repair_clip(const Playback& playback, RecordId id, const Reload& reload) {
  NodeRecord& record = playback.records[id];
  const BoundClip& clip = playback.library.clips[record.asset];
  if (clip.view == nullptr || !clip.view->fits(reload.model))
    return playback.records.make_empty(id);
  const Timeline timeline = playback.library.timeline(record);
  if (const double old = reload.old_durations[record.asset]; timeline.duration != old) {
    record.time = old > 0 ? record.time / old * timeline.duration : 0;
  }
  if (record.time > timeline.period() + time_epsilon)
    record.time = 2 * timeline.duration - record.time;
  if (timeline.repeats()) record.finished = false;
}

void visit_clip(const Playback& playback, const NodeRecord& record, const ClipVisit& visit) {
  visit({.clip = playback.library.clips[record.asset],
         .key = record.serial,
         .timeline = playback.library.timeline(record),
         .position = record.time,
         .wrapped = record.wrapped});
}

std::string_view clip_name(const Library& library, const NodeRecord& record) {
  return library.clips[record.asset].view->name();
}

}  // namespace

RootMotionDelta advance_clip(Advancer& advancer, NodeRecord& record, const Interval& interval) {
  const BoundClip& bound = advancer.library.clips[record.asset];
  const Timeline timeline = advancer.library.timeline(record);
  const double delta = interval.dt * interval.rate * record.speed;
  if (!record.started && !record.placed && delta != 0) {
    record.time = Clock::starting(timeline, delta < 0).position;
  }
  Clock clock{record.time, record.started, record.finished};
  const Sweep sweep = clock.advance(timeline, delta);
  record.time = clock.position;
  record.started = clock.started;
  record.finished = clock.finished;
  if (clock.position != sweep.to) record.wrapped = true;
  if (may_reach_event(bound, sweep)) {
    std::uint32_t skipped = 0;
    advancer.fire_events(record.asset, timeline, sweep, delta, interval, skipped);
  }
  if (sweep.finished && !interval.is(Interval::silenced)) {
    advancer.fire({FiredEvent::Kind::finished, record.asset, 0, sweep.to},
                  (sweep.to - sweep.from) / delta, interval);
  }
  if (!bound.windows.empty())
    advancer.report_windows(record.asset, timeline, sweep.from, delta, interval);
  return delta_of(bound, timeline, sweep, interval);
}

constinit const NodeOps clip_node{
    .listed_as = NodeKind::clip,
    .coverage = clip_coverage,
    .read_clock = read_clip,
    .seek = seek_clip,
    .repair = repair_clip,
    .visit_clips = visit_clip,
    .name = clip_name,
    .start = start_clip,
};

}  // namespace animkiln::detail
