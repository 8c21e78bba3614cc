#include "runtime/src/graph/nodes/matcher.h"

#include <algorithm>
#include <cmath>

#include "runtime/src/graph/advance.h"
#include "runtime/src/graph/flatten.h"
#include "runtime/src/graph/playing_clips.h"
#include "runtime/src/matching/course.h"
#include "runtime/src/math/portable.h"

// A motion matcher: it plays one take, and every so often jumps to the frame that best fits its
// pose and its character's course. Until it has `started`, it has shown nothing, and jumps by a
// cut.
namespace animkiln::detail {
namespace {

constexpr double search_interval = 0.1;
/// Of a take that does not loop.
constexpr double unusable_end = 0.3;
/// On each side of the playing frame.
constexpr std::uint32_t skipped_frames = 10;
constexpr double fastest_playback = 8;
constexpr float steering_unit = 1e-3F;

const BoundMatcher& matcher_of(const Library& library, const NodeRecord& record) {
  return library.get<BoundMatcher>(record.asset);
}

const BoundClip& clip_of(const Playback& playback, const NodeRecord& record) {
  const MatcherState state = MatcherState::of(playback.records, record);
  return playback.library.clips[matcher_of(playback.library, record).takes[state.take].clip];
}

Timeline take_timeline(const BoundClip& clip) {
  return {clip.timeline.duration,
          clip.timeline.loop == LoopMode::loop ? LoopMode::loop : LoopMode::once};
}

void go_to(const BoundMatcher& matcher, std::uint32_t frame, NodeRecord& record,
           MatcherState& state) {
  state.take = matcher.take_of(frame);
  state.target = no_frame;
  record.time = (frame - matcher.takes[state.take].frames.begin) / matcher_rate;
  record.inertial = record.wrapped = false;
}

/// One matcher's advance.
class MatcherRun {
 public:
  MatcherRun(Advancer& advancer, NodeRecord& record, const Interval& interval)
      : advancer_(advancer),
        record_(record),
        matcher_(matcher_of(advancer.library, record)),
        guidance_(advancer.scratch.guidance),
        state_(MatcherState::of(advancer.records, record)),
        interval_(interval) {
    interval_.rate = std::clamp(interval.rate, 0.0, fastest_playback);
  }

  RootMotionDelta run() {
    const bool searches = guidance_ != nullptr && interval_.rate > 0 &&
                          !interval_.is(Interval::look_ahead | Interval::fading_out);
    if (!searches) {
      play(interval_.dt);
    } else {
      interval_ =
          interval_.after(std::clamp(guidance_->idle_until - interval_.begin, 0.0, interval_.dt));
      play_and_search();
    }
    state_.store(advancer_.records, record_);
    return delta_;
  }

 private:
  std::uint32_t clip_index() const { return matcher_.takes[state_.take].clip; }
  const BoundClip& clip() const { return advancer_.library.clips[clip_index()]; }

  /// In the take's seconds. It is negative once that has passed.
  double until_end() const {
    const Timeline timeline = take_timeline(clip());
    return timeline.repeats() ? search_interval * 2
                              : timeline.duration - unusable_end - record_.time;
  }

  void play_and_search() {
    bool is_due = !record_.started ||
                  state_.command != static_cast<std::uint16_t>(guidance_->course->command);
    if (!record_.started) state_.until_search = search_interval * (1 - guidance_->search_phase);
    for (;;) {
      if (is_due && !search_and_jump()) return;
      const double to_end = until_end();
      const double wait =
          to_end > time_epsilon ? std::min(state_.until_search, to_end) : state_.until_search;
      is_due = wait <= interval_.dt * interval_.rate + time_epsilon;
      const double seconds = std::min(wait / interval_.rate, interval_.dt);
      play(seconds);
      state_.until_search -= seconds * interval_.rate;
      if (!is_due) return;
      if (state_.until_search <= 2 * time_epsilon) state_.until_search += search_interval;
    }
  }

  void play(double seconds) {
    const Interval part = interval_.first(seconds);
    interval_ = interval_.after(seconds);
    const BoundClip& bound = clip();
    const Timeline timeline = take_timeline(bound);
    const double delta = seconds * part.rate;
    Clock clock{record_.time, true, !timeline.repeats() && record_.time >= timeline.duration};
    const Sweep sweep = clock.advance(timeline, delta);
    record_.time = clock.position;
    record_.wrapped |= clock.position != sweep.to;
    if (may_reach_event(bound, sweep)) {
      std::uint32_t skipped = 0;
      advancer_.fire_events(clip_index(), timeline, sweep, delta, part, skipped);
    }
    if (!bound.windows.empty())
      advancer_.report_windows(clip_index(), timeline, sweep.from, delta, part);
    RootMotionDelta step = delta_of(bound, timeline, sweep, part);
    if (!part.is(Interval::no_root_motion)) {
      const auto added = [&](std::int16_t rate) {
        return static_cast<float>(rate * delta) * steering_unit;
      };
      step.mix_in({{added(state_.steer_x), 0, added(state_.steer_z), added(state_.steer_yaw)}}, 1);
    }
    delta_.append(step);
  }

  /// In model space, as the character stands at this moment.
  Trajectory wanted_path() const {
    const float turned = advancer_.scratch.turned + delta_.motion.yaw;
    return transform_trajectory(
        to_matrix({.rotation = from_axis_angle({0, 1, 0}, -turned)}) * guidance_->to_model,
        guidance_->course->path(std::max(interval_.begin - guidance_->start, 0.0)));
  }

  MatchQuery query_from(std::uint32_t playing, const Trajectory& wanted) const {
    MatchQuery query{matcher_.index.features_of(playing)};
    matcher_.index.set_future(query.features, wanted);
    for (std::size_t tag = 0; tag + 4 < matcher_.parameters.size(); ++tag) {
      const float value = advancer_.records.parameter(matcher_.parameters[tag + 4]);
      if (value >= 0) (value > 0 ? query.required_tags : query.excluded_tags) |= 1U << tag;
    }
    const auto [begin, end] = matcher_.takes[state_.take].frames;
    const std::uint32_t before = std::min(playing - begin, skipped_frames);
    const std::uint32_t after = std::min(end - 1 - playing, skipped_frames);
    query.skipped[0] = {playing - before, playing + after + 1};
    if (take_timeline(clip()).repeats()) {
      query.skipped[1] = before < after
                             ? FrameRange{end - std::min(skipped_frames - before, end - begin), end}
                             : FrameRange{begin, std::min(begin + skipped_frames - after, end)};
    }
    return query;
  }

  /// False if the node must stop here for the jump.
  bool search_and_jump() {
    state_.command = static_cast<std::uint16_t>(guidance_->course->command);
    const std::uint32_t playing = matcher_.frame_at(advancer_.library, state_.take, record_.time);
    const Trajectory wanted = wanted_path();
    const MatchQuery query = query_from(playing, wanted);
    Match best{playing};
    if (until_end() > time_epsilon && query.allows(matcher_.index, playing))
      best.cost = match_cost(matcher_.index, query.features, playing);
    best = search(matcher_.index, query, best);
    steer(matcher_.index.future_of(best.frame), wanted);

    const bool has_shown = record_.started;
    record_.started = true;
    if (best.frame == playing) return true;
    state_.target = best.frame;
    record_.inertial = has_shown;
    if (advancer_.stops_for(record_, interval_)) return false;
    go_to(matcher_, best.frame, record_, state_);
    return true;
  }

  /// Makes up part of what the chosen path lacks. A character that stands is not moved.
  void steer(const Trajectory& chosen, const Trajectory& wanted) {
    // A turn at this rate moves a foot about as fast as the limit moves the body.
    constexpr float radians_a_metre = 2;
    const float most = matcher_.steering * length(chosen.offsets[0]) * 3 / 2;
    const Vec3 lack = wanted.offsets[2] - chosen.offsets[2];
    const Vec3 push = normalize(lack) * std::min(length(lack), most);
    const float angle = portable::atan2(cross(chosen.facings[2], wanted.facings[2]).y,
                                        dot(chosen.facings[2], wanted.facings[2]));
    const auto stored = [](float rate) -> std::int16_t {
      return std::abs(rate) < 30 ? static_cast<std::int16_t>(rate / steering_unit) : 0;
    };
    state_.steer_x = stored(push.x);
    state_.steer_z = stored(push.z);
    state_.steer_yaw =
        stored(std::copysign(std::min(std::abs(angle), most * radians_a_metre), angle));
  }

  Advancer& advancer_;
  NodeRecord& record_;
  const BoundMatcher& matcher_;
  const Guidance* guidance_;
  MatcherState state_;
  Interval interval_;
  RootMotionDelta delta_;
};

void jump_to_target(const Playback& playback, RecordId id) {
  NodeRecord& record = playback.records[id];
  MatcherState state = MatcherState::of(playback.records, record);
  go_to(matcher_of(playback.library, record), state.target, record, state);
  state.store(playback.records, record);
}

void restart_matcher(const Playback& playback, RecordId id) {
  const NodeRecord& record = playback.records[id];
  MatcherState{.target = matcher_of(playback.library, record).start_frame}.store(playback.records,
                                                                                 record);
  jump_to_target(playback, id);
}

void start_matcher(const Playback& playback, RecordId id, const PlayOptions& /*options*/) {
  playback.records.add_extras(id, sizeof(MatcherState));
  restart_matcher(playback, id);
}

void emit_matcher(Flattener& flattener, RecordId id, float weight, PoseSum& sum) {
  const NodeRecord& record = flattener.records[id];
  const BoundClip& clip = clip_of(flattener.playback, record);
  flattener.add_sample(clip, Clock{record.time}.time(take_timeline(clip)), weight, sum);
}

void repair_matcher(const Playback& playback, RecordId id, const Reload& /*reload*/) {
  NodeRecord& record = playback.records[id];
  const BoundMatcher& matcher = matcher_of(playback.library, record);
  if (matcher.view == nullptr) return playback.records.make_empty(id);
  const std::size_t take = MatcherState::of(playback.records, record).take;
  if (take >= matcher.takes.size() || matcher.takes[take].frames.end == 0)
    return restart_matcher(playback, id);
  record.time = std::clamp(record.time, -time_epsilon, clip_of(playback, record).timeline.duration);
}

void visit_take(const Playback& playback, const NodeRecord& record, const ClipVisit& visit) {
  const BoundClip& clip = clip_of(playback, record);
  visit(
      {.clip = clip,
       .key = record.serial | std::uint64_t{MatcherState::of(playback.records, record).take} << 32U,
       .timeline = take_timeline(clip),
       .position = record.time,
       .wrapped = record.wrapped});
}

}  // namespace

constinit const NodeOps matcher_node{
    .listed_as = NodeKind::matcher,
    .has_extras = true,
    .advance =
        [](Advancer& advancer, RecordId id, const Interval& interval) {
          return MatcherRun(advancer, advancer.records[id], interval).run();
        },
    .jump = jump_to_target,
    .emit = emit_matcher,
    .coverage = [](const Playback& playback,
                   RecordId id) { return Coverage::of(clip_of(playback, playback.records[id])); },
    // To a controller it is a loop of one second, so that an exit time counts seconds.
    .read_clock = [](const Playback& /*playback*/,
                     const NodeRecord& record) { return ClockReading{record.time, 0, 1, true}; },
    .seek = [](const Playback& /*playback*/, RecordId /*id*/, double /*value*/,
               ClockUnit /*unit*/) {},
    .repair = repair_matcher,
    .visit_clips = visit_take,
    .start = start_matcher,
    .records_to_start = [](const Playback& /*playback*/,
                           std::uint32_t /*asset*/) { return extras_for(sizeof(MatcherState)); },
    .asset_kind = Matcher::asset_kind,
    .open = open_view<Matcher>,
    .make_bound = []() -> Owned<BoundAsset> { return make_owned<BoundMatcher>(); },
    .list_parameters = list_matcher_parameters,
};

}  // namespace animkiln::detail
