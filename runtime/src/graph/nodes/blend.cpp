#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/clocks.h"
#include "runtime/src/graph/flatten.h"
#include "runtime/src/graph/nodes/blend_markers.h"
#include "runtime/src/graph/playing_clips.h"

// A blend: `time` is its phase, or with markers its position among them. Its one extra has the
// seconds played in `time`, the last leader in `detail`, and `skipped`.
namespace animkiln::detail {
namespace {

/// Keeps a long update from hanging. The rest of it passes at the last interval's pace.
constexpr std::size_t max_marker_intervals = 1 << 18;

const BoundBlend& bound_of(const Library& library, const NodeRecord& blend) {
  return library.get<BoundBlend>(blend.asset);
}

const Vector<BlendInput>& inputs_of(const Library& library, const NodeRecord& blend) {
  return bound_of(library, blend).inputs;
}

/// Puts the first clip that keeps in step by markers, or else that has any, at this time.
void seek_marked_clip(const Library& library, NodeRecord& blend, double time) {
  const BoundBlend& bound = bound_of(library, blend);
  for (std::size_t i = 0; i < bound.inputs.size(); ++i) {
    const BoundClip& clip = library.clips[bound.inputs[i].clip];
    if (clip.sync_markers.empty() || !bound.inputs[i].sync) continue;
    blend.time = bound.markers.empty()
                     ? fraction(time / clip.timeline.duration - bound.inputs[i].offset)
                     : bound.markers.wrapped(bound.markers.position_at(i, time));
    return;
  }
}

void start_blend(const Playback& playback, RecordId id, const PlayOptions& /*options*/) {
  const RecordId extra = playback.records.take(RecordKind::extra);
  NodeRecord& blend = playback.records[id];
  blend.detail = extra;
  playback.records[extra].detail = no_leader;
  if (!bound_of(playback.library, blend).markers.empty())
    seek_marked_clip(playback.library, blend, 0);
}

double position_of(const Advancer& advancer, const NodeRecord& blend, const BoundBlend& bound,
                   std::size_t input) {
  const double duration = advancer.library.clips[bound.inputs[input].clip].timeline.duration;
  return fraction(input_cycles(advancer.records, blend, bound, input, duration)) * duration;
}

EventCorrection correct_events(const Advancer& advancer, const NodeRecord& blend, std::size_t to,
                               bool backwards) {
  const BoundBlend& bound = bound_of(advancer.library, blend);
  const NodeRecord& extra = advancer.records[blend.detail];
  const auto leader = [&](std::size_t index) {
    if (index == no_leader || !bound.inputs[index].sync) return Leader{};
    const BoundClip& clip = advancer.library.clips[bound.inputs[index].clip];
    return Leader{clip.events, clip.timeline.duration, position_of(advancer, blend, bound, index),
                  bound.inputs[index].offset};
  };
  const Leader old = leader(extra.detail);
  const Leader fresh = leader(to);
  if (old.duration == 0 || fresh.duration == 0) return {};
  if (bound.markers.empty()) return reconcile_events(old, extra.skipped, fresh, backwards);
  return reconcile_by_markers(advancer.library, bound, blend.time, extra.detail, extra.skipped, to,
                              backwards);
}

/// Notes a blend's leader and direction, and reconciles the events if the leader has changed.
HWY_NOINLINE void change_leader(Advancer& advancer, NodeRecord& blend, const BlendMix& mix,
                                bool backwards, const Interval& interval) {
  NodeRecord& extra = advancer.records[blend.detail];
  if (blend.backwards != backwards) extra.skipped = 0;
  blend.backwards = backwards;
  if (extra.detail == mix.leader) return;
  EventCorrection owed = correct_events(advancer, blend, mix.leader, backwards);
  extra.detail = mix.leader;
  extra.skipped = owed.skipped;
  const std::uint32_t clip = inputs_of(advancer.library, blend)[mix.leader].clip;
  const Share share{interval.share, mix.weights[mix.leader]};
  for (std::uint32_t event = 0; owed.missed != 0; ++event, owed.missed >>= 1U) {
    if ((owed.missed & 1U) == 0 || interval.is(Interval::muted)) continue;
    advancer.fire(
        {FiredEvent::Kind::event, clip, event, advancer.library.clips[clip].events[event].time}, 0,
        interval.for_input(share));
  }
}

/// Takes the clips through an interval in which their paces hold. `synced(input, duration)` gives
/// the seconds that one covers if it keeps in step.
template <class Synced>
HWY_INLINE RootMotionDelta sweep_inputs(Advancer& advancer, NodeRecord& blend, const BlendMix& mix,
                                        const Interval& interval, Synced synced) {
  const Library& library = advancer.library;
  const BoundBlend& bound = bound_of(library, blend);
  const double seconds = interval.dt * interval.rate;
  NodeRecord& extra = advancer.records[blend.detail];
  RootMotionDelta delta;
  for (const std::size_t i : mix.active) {
    const BlendInput& input = bound.inputs[i];
    const BoundClip& clip = library.clips[input.clip];
    const Timeline timeline{clip.timeline.duration, LoopMode::loop};
    const double from = position_of(advancer, blend, bound, i);
    const Sweep sweep{from, from + (input.sync ? synced(i, timeline.duration) : seconds),
                      !blend.started && seconds != 0};
    delta.mix_in(delta_of(clip, timeline, sweep, interval), mix.weights[i]);
    if (!clip.windows.empty())
      advancer.report_windows(input.clip, timeline, from, sweep.to - from, interval);
    if (i != mix.leader || !may_reach_event(clip, sweep)) continue;
    const Share share{interval.share, mix.weights[i]};
    advancer.fire_events(input.clip, timeline, sweep, sweep.to - from, interval.for_input(share),
                         extra.skipped);
  }
  if (seconds != 0) blend.started = true;
  extra.time += seconds;
  return delta;
}

HWY_NOINLINE RootMotionDelta advance_by_markers(Advancer& advancer, NodeRecord& blend,
                                                const BlendMix& mix, Interval interval) {
  const MarkerSync& markers = bound_of(advancer.library, blend).markers;
  RootMotionDelta delta;
  for (std::size_t count = 0;; ++count) {
    const MarkerInterval current = current_interval(markers, mix, blend.time, interval.rate < 0);
    const double pace = current.length > 0 ? interval.rate / current.length : 0;
    const bool ends = std::abs(pace) * interval.dt > current.left && count < max_marker_intervals;
    const double dt = ends ? current.left / std::abs(pace) : interval.dt;
    const double to = blend.time + pace * dt;
    delta.append(sweep_inputs(
        advancer, blend, mix, interval.first(dt), [&](std::size_t input, double duration) {
          return duration > 0 ? markers.time_at(input, to) - markers.time_at(input, blend.time) : 0;
        }));
    if (to >= markers.period()) blend.wrapped = true;
    blend.time = markers.wrapped(to);
    if (!ends) return delta;
    interval = interval.after(dt);
  }
}

RootMotionDelta advance_blend(Advancer& advancer, RecordId id, const Interval& interval) {
  NodeRecord& blend = advancer.records[id];
  const BlendMix& mix = advancer.playback.mix(blend);
  const double seconds = interval.dt * interval.rate;
  if (seconds != 0 &&
      (advancer.records[blend.detail].detail != mix.leader || blend.backwards != (seconds < 0))) {
    change_leader(advancer, blend, mix, seconds < 0, interval);
  }
  if (!bound_of(advancer.library, blend).markers.empty())
    return advance_by_markers(advancer, blend, mix, interval);

  const double cycles = mix.cycle > 0 ? seconds / mix.cycle : 0;
  const RootMotionDelta delta =
      sweep_inputs(advancer, blend, mix, interval,
                   [&](std::size_t /*input*/, double duration) { return cycles * duration; });
  if (blend.time + cycles >= 1) blend.wrapped = true;
  blend.time = fraction(blend.time + cycles);
  return delta;
}

void emit_blend(Flattener& flattener, RecordId id, float weight, PoseSum& sum) {
  const Playback& playback = flattener.playback;
  const NodeRecord& blend = playback.records[id];
  const BoundBlend& bound = bound_of(playback.library, blend);
  const BlendMix& mix = playback.mix(blend);
  for (const std::size_t i : mix.active) {
    const BoundClip& clip = playback.library.clips[bound.inputs[i].clip];
    const double duration = clip.timeline.duration;
    const double cycles = input_cycles(playback.records, blend, bound, i, duration);
    flattener.add_sample(clip, shown_time(cycles, duration, blend.backwards),
                         weight * mix.weights[i], sum);
  }
}

Coverage blend_coverage(const Playback& playback, RecordId id) {
  const NodeRecord& blend = playback.records[id];
  Coverage all;
  for (const std::size_t i : playback.mix(blend).active) {
    all.include(Coverage::of(playback.library.clips[inputs_of(playback.library, blend)[i].clip]));
  }
  return all;
}

double cycle_of(const Playback& playback, const NodeRecord& blend) {
  const MarkerSync& markers = bound_of(playback.library, blend).markers;
  return markers.empty() ? playback.mix(blend).cycle : stride_seconds(markers, playback.mix(blend));
}

ClockReading read_blend(const Playback& playback, const NodeRecord& blend) {
  const BoundBlend& bound = bound_of(playback.library, blend);
  const double phase = fraction(blend.time / bound.markers.stride());
  if (const double cycle = cycle_of(playback, blend); cycle > 0) {
    const double time = shown_time(phase, cycle, blend.backwards);
    return {time, time / cycle, cycle, true};
  }
  // The phase stands still, and the leader's own pace is the only one there is.
  const std::size_t leader = playback.mix(blend).leader;
  const double duration = playback.library.clips[bound.inputs[leader].clip].timeline.duration;
  const double cycles = input_cycles(playback.records, blend, bound, leader, duration);
  return {shown_time(cycles, duration, blend.backwards), phase, duration, duration > 0};
}

void forget_leader(NodeRecord& extra) {
  extra.detail = no_leader;
  extra.skipped = 0;
}

void seek_blend(const Playback& playback, RecordId id, double value, ClockUnit unit) {
  NodeRecord& blend = playback.records[id];
  NodeRecord& extra = playback.records[blend.detail];
  forget_leader(extra);
  mark_sought(blend);
  if (unit == ClockUnit::marked_seconds) return seek_marked_clip(playback.library, blend, value);
  if (unit == ClockUnit::seconds) {
    extra.time = value;
    const double cycle = cycle_of(playback, blend);
    if (cycle == 0) return;
    value /= cycle;
  }
  const MarkerSync& markers = bound_of(playback.library, blend).markers;
  blend.time = markers.wrapped(value * markers.stride());
}

void repair_blend(const Playback& playback, RecordId id, const Reload& /*reload*/) {
  NodeRecord& blend = playback.records[id];
  if (playback.library.assets[blend.asset]->view == nullptr) return playback.records.make_empty(id);
  forget_leader(playback.records[blend.detail]);
  blend.time = bound_of(playback.library, blend).markers.wrapped(blend.time);
}

void visit_blend_clips(const Playback& playback, const NodeRecord& blend, const ClipVisit& visit) {
  const BoundBlend& bound = bound_of(playback.library, blend);
  const BlendMix& mix = playback.mix(blend);
  const MarkerInterval current =
      bound.markers.empty() ? MarkerInterval{}
                            : current_interval(bound.markers, mix, blend.time, blend.backwards);
  for (std::size_t i = 0; i < bound.inputs.size(); ++i) {
    const bool synced = bound.inputs[i].sync;
    const BoundClip& clip = playback.library.clips[bound.inputs[i].clip];
    const double duration = clip.timeline.duration;
    const double cycles = input_cycles(playback.records, blend, bound, i, duration);
    PlayingClip playing{
        .clip = clip,
        .key = blend.serial | std::uint64_t{i} << 32U,
        .timeline = {duration, LoopMode::loop},
        .position = shown_time(cycles, duration, blend.backwards),
        .weight = mix.weights[i],
        .wrapped = cycles * duration >= duration - time_epsilon || (synced && blend.wrapped)};
    if (synced && current.length > 0 && duration > 0) {
      playing.rate = bound.markers.length(i, current.start) / current.length;
      playing.steady_for = current.left * current.length;
    } else if (synced) {
      playing.rate = mix.cycle > 0 ? duration / mix.cycle : 0;
    }
    visit(playing);
  }
}

void list_blend_parameters(const Asset& view, Vector<std::string_view>& names) {
  const auto& blend = static_cast<const Blend&>(view);
  for (std::size_t i = 0; i < blend.parameter_count(); ++i) names.push_back(blend.parameter(i));
}

}  // namespace

void BoundBlend::unbind() {
  parameters.clear();
  inputs.clear();
  leaves.clear();
  markers = {};
}

Result<> BoundBlend::bind(const Asset& asset, AssetResolver& resolver) {
  const auto& blend = static_cast<const Blend&>(asset);
  for (std::size_t i = 0; i < blend.parameter_count(); ++i)
    parameters.emplace_back(blend.parameter(i));
  for (std::size_t i = 0; i < blend.node_count(); ++i) {
    const BlendNode node = blend.node(i);
    if (node.x) continue;
    const Result<NodeSource> clip = resolver.find(node.clip, blend.model());
    if (!clip) return clip.error();
    const BlendInput input{clip->index, static_cast<float>(fraction(node.offset)), node.sync};
    const auto index = std::find(inputs.begin(), inputs.end(), input) - inputs.begin();
    const bool repeats = index < std::ssize(inputs);
    if (!repeats) inputs.push_back(input);
    leaves.push_back({static_cast<std::uint16_t>(i), static_cast<std::uint16_t>(index), repeats});
  }
  Vector<const BoundClip*> synced;
  for (const BlendInput& input : inputs) {
    const BoundClip& clip = resolver.clip(input.clip);
    synced.push_back(input.sync && clip.timeline.duration > 0 ? &clip : nullptr);
  }
  markers.bind(synced);
  return {};
}

constinit const NodeOps blend_node{
    .listed_as = NodeKind::blend,
    .has_extras = true,
    .advance = advance_blend,
    .emit = emit_blend,
    .coverage = blend_coverage,
    .read_clock = read_blend,
    .seek = seek_blend,
    .repair = repair_blend,
    .visit_clips = visit_blend_clips,
    .start = start_blend,
    .records_to_start = [](const Playback& /*playback*/, std::uint32_t /*asset*/) -> std::size_t {
      return 1;
    },
    .asset_kind = Blend::asset_kind,
    .open = open_view<Blend>,
    .make_bound = []() -> Owned<BoundAsset> { return make_owned<BoundBlend>(); },
    .list_parameters = list_blend_parameters,
};

}  // namespace animkiln::detail
