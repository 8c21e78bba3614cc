#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <cstdint>

#include "runtime/src/graph/playback.h"
#include "runtime/src/graph/root_motion.h"

// Letting time pass in a graph: clocks, fades, transitions, events and root motion. It samples
// nothing, and is all scalar, so no result depends on the processor.
namespace animkiln::detail {

/// An event that a clip reached, or its end.
struct FiredEvent {
  static constexpr std::uint32_t finished = ~std::uint32_t{0};

  double update_time = 0;  ///< Seconds into the update.
  double time = 0;         ///< Seconds into the clip.
  std::uint32_t clip = 0;
  std::uint32_t event = finished;
  float weight = 1;
  std::uint32_t order = 0;
};

struct AdvanceScratch {
  Vector<FiredEvent> events;  ///< In the order that they happened.
  Vector<float> weights;
};

/// Advances by `dt` seconds, from `begin` seconds into the update. Appends to the scratch's events,
/// and returns the root motion.
Motion advance(const Playback& playback, double begin, double dt, AdvanceScratch& scratch);

/// Whether any node has a clip with root motion, or may come to play one.
bool has_root_motion(const NodeRecords& records, const Library& library);

// The rest is for the files of `nodes/`.

/// A node's share of its parent, as a line over the seconds of the update.
struct Share {
  const Share* outer = nullptr;
  double start = 1;
  double slope = 0;
};

/// A part of the update, as one node sees it. Fades and transitions cut it where they begin and
/// end, so that nothing depends on where updates do.
struct Interval {
  /// What sets a node apart from its parent, and all of its inputs with it.
  using Traits = std::uint64_t;
  static constexpr Traits muted = 1;  ///< It has no weight, so its events do not fire.
  static constexpr Traits fading_out = 2;
  static constexpr Traits no_root_motion = 4;
  static constexpr Traits weightless = muted | no_root_motion;

  /// Keeps absurd speeds from overflowing.
  static constexpr double max_rate = 1e9;

  double begin = 0;
  double dt = 0;
  double rate = 1;
  const Share* share = nullptr;
  Traits traits = 0;

  bool is(Traits trait) const { return (traits & trait) != 0; }
  Interval first(double seconds) const { return {begin, seconds, rate, share, traits}; }
  Interval after(double seconds) const {
    return {begin + seconds, dt - seconds, rate, share, traits};
  }
  Interval at_speed(float speed) const {
    return {begin, dt, std::clamp(rate * speed, -max_rate, max_rate), share, traits};
  }
  Interval for_input(const Share& own, Traits more = 0) const {
    return {begin, dt, rate, &own, traits | more};
  }
};

/// What a node did over an interval.
struct RootMotionDelta {
  Motion motion;
  float cover = 0;  ///< For how many seconds, by weight, it would override a layer below it.

  void mix_in(const RootMotionDelta& other, float weight) {
    motion = {motion.x + other.motion.x * weight, motion.y + other.motion.y * weight,
              motion.z + other.motion.z * weight, motion.yaw + other.motion.yaw * weight};
    cover += other.cover * weight;
  }
  void append(const RootMotionDelta& later) {
    motion = compose(motion, later.motion);
    cover += later.cover;
  }
};

inline RootMotionDelta delta_of(const BoundClip& clip, const Timeline& timeline, const Sweep& sweep,
                                const Interval& interval) {
  if (clip.additive) return {};
  const bool moves = !clip.root.empty() && !interval.is(Interval::no_root_motion);
  return {moves ? clip.root.swept(timeline, sweep) : Motion{}, static_cast<float>(interval.dt)};
}

/// False for most sweeps, which stay inside their clip and come near no event.
inline bool may_reach_event(const BoundClip& clip, const Sweep& sweep) {
  if (clip.events.empty()) return false;
  const double low = std::min(sweep.from, sweep.to) - 2 * time_epsilon;
  const double high = std::max(sweep.from, sweep.to) + 2 * time_epsilon;
  std::size_t passed = 0;
  std::size_t reached = 0;
  for (const Marker& event : clip.events) {
    passed += static_cast<std::size_t>(event.time < low);
    reached += static_cast<std::size_t>(event.time <= high);
  }
  return passed != reached || low < 0 || high > clip.timeline.duration;
}

/// In `nodes/clip.cpp`. Unlike `NodeOps::advance`, it applies the node's speed itself.
RootMotionDelta advance_clip(Advancer& advancer, NodeRecord& record, const Interval& interval);
/// In `nodes/mixer.cpp`: advances `Inputs::weighted`.
RootMotionDelta advance_mixer(Advancer& advancer, RecordId id, const Interval& interval);

/// One character's advance.
class Advancer {
 public:
  Advancer(const Playback& character, AdvanceScratch& worker_scratch)
      : playback(character),
        records(character.records),
        library(character.library),
        scratch(worker_scratch) {}

  HWY_INLINE RootMotionDelta advance(RecordId id, const Interval& interval) {
    NodeRecord& record = records[id];
    if (record.halted) return {};
    if (record.kind == RecordKind::clip) {
      return try_fast_path(record, interval) ? RootMotionDelta{{}, static_cast<float>(interval.dt)}
                                             : advance_clip(*this, record, interval);
    }
    const auto run = ops_of(record.kind).advance;
    if (run == nullptr) return {};
    return record.speed == 1 ? run(*this, id, interval)
                             : run(*this, id, interval.at_speed(record.speed));
  }

  /// Fires the events of a sweep, but for those in `skipped`, whose bits it clears. `delta` is how
  /// far the clock would go in the whole interval, if no end stopped it.
  void fire_events(std::uint32_t clip, const Timeline& timeline, const Sweep& sweep, double delta,
                   const Interval& interval, std::uint32_t& skipped);
  /// `part` is how far through the interval it happened.
  void fire(std::uint32_t clip, std::uint32_t event, double time, double part,
            const Interval& interval);

  const Playback& playback;
  NodeRecords& records;
  const Library& library;
  AdvanceScratch& scratch;

 private:
  /// Moves a clip on if nothing else happens to it, as in most updates of most of a crowd.
  HWY_INLINE bool try_fast_path(NodeRecord& record, const Interval& interval) const {
    const BoundClip& bound = library.clips[record.asset];
    const Sweep sweep{record.time, record.time + interval.dt * interval.rate * record.speed};
    const bool quiet =
        record.started && !record.finished && !bound.additive &&
        (bound.root.empty() || interval.is(Interval::no_root_motion)) && sweep.to > time_epsilon &&
        sweep.to < bound.timeline.duration - time_epsilon && !may_reach_event(bound, sweep);
    if (quiet) record.time = sweep.to;
    return quiet;
  }
};

}  // namespace animkiln::detail
