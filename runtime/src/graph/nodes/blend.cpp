#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/clocks.h"
#include "runtime/src/graph/flatten.h"
#include "runtime/src/graph/inspect.h"
#include "runtime/src/graph/nodes/blend_events.h"

// A blend: `time` is its phase. Its one extra has the seconds played in `time`, the last leader in
// `detail`, and `skipped`.
namespace animkiln::detail {
namespace {

const Vector<BlendInput>& inputs_of(const Library& library, const NodeRecord& blend) {
  return library.get<BoundBlend>(blend.asset).inputs;
}

void start_blend(const Playback& playback, RecordId id, const PlayOptions& /*options*/) {
  const RecordId extra = playback.records.take(RecordKind::extra);
  playback.records[id].detail = extra;
  playback.records[extra].detail = no_leader;
}

double position_of(const Advancer& advancer, const NodeRecord& blend, const BlendInput& input) {
  const double duration = advancer.library.clips[input.clip].timeline.duration;
  return fraction(input_cycles(advancer.records, blend, input, duration)) * duration;
}

/// Notes a blend's leader and direction, and reconciles the events if the leader has changed.
HWY_NOINLINE void change_leader(Advancer& advancer, NodeRecord& blend, const BlendMix& mix,
                                bool backwards, const Interval& interval) {
  NodeRecord& extra = advancer.records[blend.detail];
  if (blend.backwards != backwards) extra.skipped = 0;
  blend.backwards = backwards;
  if (extra.detail == mix.leader) return;
  const Vector<BlendInput>& inputs = inputs_of(advancer.library, blend);
  const auto leader = [&](std::uint16_t index) {
    if (index == no_leader || !inputs[index].sync) return Leader{};
    const BoundClip& clip = advancer.library.clips[inputs[index].clip];
    return Leader{clip.events, clip.timeline.duration, position_of(advancer, blend, inputs[index]),
                  inputs[index].offset};
  };
  const Leader from = leader(extra.detail);
  const Leader to = leader(mix.leader);
  EventCorrection owed;
  if (from.duration > 0 && to.duration > 0)
    owed = reconcile_events(from, extra.skipped, to, backwards);
  extra.detail = mix.leader;
  extra.skipped = owed.skipped;
  const Share share{interval.share, mix.weights[mix.leader]};
  for (std::uint32_t event = 0; owed.missed != 0; ++event, owed.missed >>= 1U) {
    if ((owed.missed & 1U) == 0 || interval.is(Interval::muted)) continue;
    advancer.fire(inputs[mix.leader].clip, event, to.events[event].time, 0,
                  interval.for_input(share));
  }
}

RootMotionDelta advance_blend(Advancer& advancer, RecordId id, const Interval& interval) {
  const Library& library = advancer.library;
  NodeRecord& blend = advancer.records[id];
  const Vector<BlendInput>& inputs = inputs_of(library, blend);
  const BlendMix& mix = advancer.playback.mix(blend);
  const double seconds = interval.dt * interval.rate;
  const double cycles = mix.cycle > 0 ? seconds / mix.cycle : 0;
  NodeRecord& extra = advancer.records[blend.detail];
  if (seconds != 0 && (extra.detail != mix.leader || blend.backwards != (seconds < 0))) {
    change_leader(advancer, blend, mix, seconds < 0, interval);
  }
  const auto sweep_of = [&](const BlendInput& input) {
    const double from = position_of(advancer, blend, input);
    const double length =
        input.sync ? cycles * library.clips[input.clip].timeline.duration : seconds;
    return Sweep{from, from + length, !blend.started && seconds != 0};
  };

  RootMotionDelta delta;
  for (const std::size_t i : mix.active) {
    const BoundClip& clip = library.clips[inputs[i].clip];
    const Timeline timeline{clip.timeline.duration, LoopMode::loop};
    delta.mix_in(delta_of(clip, timeline, sweep_of(inputs[i]), interval), mix.weights[i]);
  }
  const BlendInput& leader = inputs[mix.leader];
  const BoundClip& clip = library.clips[leader.clip];
  if (const Sweep sweep = sweep_of(leader); may_reach_event(clip, sweep)) {
    const Share share{interval.share, mix.weights[mix.leader]};
    advancer.fire_events(leader.clip, {clip.timeline.duration, LoopMode::loop}, sweep,
                         sweep.to - sweep.from, interval.for_input(share), extra.skipped);
  }
  if (blend.time + cycles >= 1) blend.wrapped = true;
  if (seconds != 0) blend.started = true;
  blend.time = fraction(blend.time + cycles);
  extra.time += seconds;
  return delta;
}

void emit_blend(Flattener& flattener, RecordId id, float weight, PoseSum& sum) {
  const Playback& playback = flattener.playback;
  const NodeRecord& blend = playback.records[id];
  const Vector<BlendInput>& inputs = inputs_of(playback.library, blend);
  const BlendMix& mix = playback.mix(blend);
  for (const std::size_t i : mix.active) {
    const BoundClip& clip = playback.library.clips[inputs[i].clip];
    const double duration = clip.timeline.duration;
    const double cycles = input_cycles(playback.records, blend, inputs[i], duration);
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

ClockReading read_blend(const Playback& playback, const NodeRecord& blend) {
  const BlendMix& mix = playback.mix(blend);
  if (mix.cycle > 0) {
    const double time = shown_time(blend.time, mix.cycle, blend.backwards);
    return {time, time / mix.cycle, mix.cycle, true};
  }
  // The phase stands still, and the leader's own pace is the only one there is.
  const BlendInput& leader = inputs_of(playback.library, blend)[mix.leader];
  const double duration = playback.library.clips[leader.clip].timeline.duration;
  const double cycles = input_cycles(playback.records, blend, leader, duration);
  return {shown_time(cycles, duration, blend.backwards), blend.time, duration, duration > 0};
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
  if (unit == ClockUnit::cycles) {
    blend.time = fraction(value);
    return;
  }
  extra.time = value;
  const double cycle = playback.mix(blend).cycle;
  if (cycle > 0) blend.time = fraction(value / cycle);
}

void repair_blend(const Playback& playback, RecordId id, const Reload& /*reload*/) {
  const NodeRecord& blend = playback.records[id];
  if (playback.library.assets[blend.asset]->view == nullptr) return playback.records.make_empty(id);
  forget_leader(playback.records[blend.detail]);
}

void visit_blend_clips(const Playback& playback, const NodeRecord& blend, const ClipVisit& visit) {
  const Vector<BlendInput>& inputs = inputs_of(playback.library, blend);
  const BlendMix& mix = playback.mix(blend);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const BoundClip& clip = playback.library.clips[inputs[i].clip];
    const double duration = clip.timeline.duration;
    const double cycles = input_cycles(playback.records, blend, inputs[i], duration);
    const double synced_rate = mix.cycle > 0 ? duration / mix.cycle : 0;
    const bool wrapped = cycles * duration >= duration - time_epsilon;
    visit({.clip = clip,
           .key = blend.serial | std::uint64_t{i} << 32U,
           .timeline = {duration, LoopMode::loop},
           .position = shown_time(cycles, duration, blend.backwards),
           .rate = inputs[i].sync ? synced_rate : 1,
           .weight = mix.weights[i],
           .wrapped = wrapped || (inputs[i].sync && blend.wrapped)});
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
