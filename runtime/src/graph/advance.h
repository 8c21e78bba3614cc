#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <cstdint>

#include "runtime/src/graph/playback.h"
#include "runtime/src/graph/root_motion.h"

// Letting time pass in a graph: clocks, fades, transitions, events and root motion. It samples
// nothing, and is all scalar, so no result depends on the processor.
namespace animkiln::detail {

struct Guidance;

/// Something that happened to a clip, or to a controller.
struct FiredEvent {
  enum class Kind : std::uint8_t { event, finished, window, entered, exited };

  Kind kind = Kind::event;
  std::uint32_t asset = 0;  ///< As in its node's record.
  std::uint32_t index = 0;  ///< Of the event, the window or the state.
  double time = 0;  ///< Seconds into the clip. For a window: into the update, where it closed.
  double update_time = 0;  ///< Seconds into the update.
  float weight = 1;
  std::uint32_t order = 0;
};

struct AdvanceScratch {
  Vector<FiredEvent> events;  ///< In the order that they happened.
  Vector<float> weights;
  double update_start = 0;       ///< In the world's time.
  bool reports_windows = false;  ///< Each stretch for which one is open becomes an event.
  bool has_cut = false;          ///< The base controller has changed its state without a fade.
  double first_switch = 0;       ///< See `Interval::stops_at_switch`.
  const Guidance* guidance = nullptr;  ///< For matchers. Without it they play on.
  float turned = 0;                    ///< The root motion's yaw since the guidance was taken.
};

/// Advances by `dt` seconds, from `begin` seconds into the update. Appends to the scratch's events,
/// and returns the root motion. `traits` are those of an `Interval`.
Motion advance(const Playback& playback, double begin, double dt, AdvanceScratch& scratch,
               std::uint64_t traits = 0);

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
  static constexpr Traits silenced = 8;  ///< By `mute_outgoing`: not even its end is reported.
  /// A node stops where an inertial transition begins, and lowers the scratch's `first_switch`.
  static constexpr Traits stops_at_switch = 16;
  /// The update goes on after a switch that took no time, so only timed transitions are left.
  static constexpr Traits resumed = 32;
  /// For a velocity: clocks run, and no transition or delayed fade starts.
  static constexpr Traits look_ahead = 64;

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
  void fire(FiredEvent event, double part, const Interval& interval);
  /// For a clip whose clock starts the interval at `position`, and goes `delta` in it.
  void report_windows(std::uint32_t clip, const Timeline& timeline, double position, double delta,
                      const Interval& interval);
  /// Whether the node must stop here, because an inertial transition begins.
  bool stops_for(const NodeRecord& fade, const Interval& interval) {
    if (!fade.inertial || !fade.started || !interval.is(Interval::stops_at_switch)) return false;
    scratch.first_switch = std::min(scratch.first_switch, interval.begin);
    return true;
  }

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
        record.started && !record.finished && bound.plain &&
        (bound.root.empty() || interval.is(Interval::no_root_motion)) && sweep.to > time_epsilon &&
        sweep.to < bound.timeline.duration - time_epsilon && !may_reach_event(bound, sweep);
    if (quiet) record.time = sweep.to;
    return quiet;
  }
};

}  // namespace animkiln::detail
