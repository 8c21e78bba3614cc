#include "runtime/src/graph/advance.h"

#include <hwy/base.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "runtime/src/graph/fades.h"
#include "runtime/src/graph/hand_over.h"
#include "runtime/src/graph/nodes.h"
#include "runtime/src/graph/transitions.h"

namespace animkiln::detail {

struct SteeringAccess {
  static Steering make(const Cells& cells) { return Steering(cells); }
};

namespace {

// Bounds that keep absurd speeds and times from overflowing, or from hanging an update.
constexpr double max_rate = 1e9;
constexpr double max_dt = 1e12;
constexpr std::size_t max_transitions = 1 << 16;

/// A node's share of its parent, as a line over the seconds of the update.
struct Share {
  const Share* outer = nullptr;
  double start = 1;
  double slope = 0;
};

float weight_at(const Share* share, double moment) {
  double weight = 1;
  for (; share != nullptr; share = share->outer) {
    weight *= std::clamp(share->start + share->slope * moment, 0.0, 1.0);
  }
  return static_cast<float>(weight);
}

/// What sets a node apart from its parent, and all of its inputs with it.
using Traits = std::uint64_t;
constexpr Traits muted = 1;    ///< It has no weight, so its events do not fire.
constexpr Traits leaving = 2;  ///< It is fading out.
constexpr Traits rooted = 4;   ///< Its root motion would not count.
constexpr Traits weightless = muted | rooted;

/// A part of the update, as one node sees it. Fades and transitions cut it where they begin and
/// end, so that nothing depends on where updates do.
struct Stretch {
  double begin = 0;
  double dt = 0;
  double rate = 1;
  const Share* share = nullptr;
  Traits traits = 0;

  bool is(Traits trait) const { return (traits & trait) != 0; }
  Stretch first(double seconds) const { return {begin, seconds, rate, share, traits}; }
  Stretch after(double seconds) const {
    return {begin + seconds, dt - seconds, rate, share, traits};
  }
  Stretch at_speed(float speed) const {
    return {begin, dt, std::clamp(rate * speed, -max_rate, max_rate), share, traits};
  }
  Stretch for_input(const Share& own, Traits more = 0) const {
    return {begin, dt, rate, &own, traits | more};
  }
};

/// What a node did over a stretch.
struct Travel {
  Motion motion;
  float cover = 0;  ///< For how many seconds, by weight, it would override a layer below it.

  void mix_in(const Travel& other, float weight) {
    motion = {motion.x + other.motion.x * weight, motion.y + other.motion.y * weight,
              motion.z + other.motion.z * weight, motion.yaw + other.motion.yaw * weight};
    cover += other.cover * weight;
  }
  void append(const Travel& later) {
    motion = compose(motion, later.motion);
    cover += later.cover;
  }
};

inline Travel travel_of(const BoundClip& clip, const Timeline& timeline, const Sweep& sweep,
                        const Stretch& stretch) {
  if (clip.additive) return {};
  const bool moves = !clip.root.empty() && !stretch.is(rooted);
  return {moves ? clip.root.swept(timeline, sweep) : Motion{}, static_cast<float>(stretch.dt)};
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

// Each kind of node is a function of its own, so that none pays for another's registers.
class Advancer {
 public:
  Advancer(const Playback& playback, AdvanceScratch& scratch)
      : playback_(playback),
        cells_(playback.cells),
        library_(playback.library),
        scratch_(scratch) {}

  HWY_INLINE Travel node(CellId id, const Stretch& stretch) {
    Cell& cell = cells_[id];
    if (cell.halted) return {};
    if (cell.kind == CellKind::clip) {
      return glide(cell, stretch) ? Travel{{}, static_cast<float>(stretch.dt)}
                                  : clip(cell, stretch);
    }
    return cell.speed == 1 ? branch(id, stretch) : branch(id, stretch.at_speed(cell.speed));
  }

 private:
  /// Moves a clip on if nothing else happens to it, as in most updates of most of a crowd.
  HWY_INLINE bool glide(Cell& cell, const Stretch& stretch) const {
    const BoundClip& bound = library_.clips[cell.asset];
    const Sweep sweep{cell.time, cell.time + stretch.dt * stretch.rate * cell.speed};
    const bool quiet = cell.started && !cell.finished && !bound.additive &&
                       (bound.root.empty() || stretch.is(rooted)) && sweep.to > time_epsilon &&
                       sweep.to < bound.timeline.duration - time_epsilon &&
                       !may_reach_event(bound, sweep);
    if (quiet) cell.time = sweep.to;
    return quiet;
  }

  Travel branch(CellId id, const Stretch& stretch) {
    Cell& cell = cells_[id];
    switch (cell.kind) {
      case CellKind::mixer:
        return mixer(cell, stretch);
      case CellKind::crossfade:
        return crossfade(id, stretch);
      case CellKind::blend:
        return blend(cell, stretch);
      case CellKind::layer:
        return layer(cell, stretch);
      case CellKind::controller:
        return controller(id, stretch);
      case CellKind::custom:
        steer(cell, stretch.dt);
        return mixer(cell, stretch);
      default:
        return {};
    }
  }

  HWY_NOINLINE Travel clip(Cell& cell, const Stretch& stretch) {
    const BoundClip& bound = library_.clips[cell.asset];
    const Timeline timeline = library_.timeline(cell);
    const double delta = stretch.dt * stretch.rate * cell.speed;
    if (!cell.started && !cell.placed && delta != 0) {
      cell.time = Clock::starting(timeline, delta < 0).position;
    }
    Clock clock{cell.time, cell.started, cell.finished};
    const Sweep sweep = clock.advance(timeline, delta);
    cell.time = clock.position;
    cell.started = clock.started;
    cell.finished = clock.finished;
    if (clock.position != sweep.to) cell.wrapped = true;
    if (may_reach_event(bound, sweep)) {
      std::uint32_t skipped = 0;
      report_events(cell.asset, timeline, sweep, delta, stretch, skipped);
    }
    if (sweep.finished) {
      report(cell.asset, Report::finished, sweep.to, (sweep.to - sweep.from) / delta, stretch);
    }
    return travel_of(bound, timeline, sweep, stretch);
  }

  HWY_NOINLINE Travel mixer(const Cell& cell, const Stretch& stretch) {
    const double scale = mixer_scale(cells_, cell);
    Travel travel;
    // A crossfade that ends is replaced as it advances, so each input is read before that.
    for (CellId id = cell.first, next = no_cell; id != no_cell; id = next) {
      next = cells_[id].next;
      const Share share{stretch.share, cells_[id].weight * scale};
      travel.mix_in(node(id, stretch.for_input(share, share.start == 0 ? weightless : 0)),
                    static_cast<float>(share.start));
    }
    return travel;
  }

  HWY_NOINLINE void steer(const Cell& cell, double dt) {
    const NodeType& type = library_.types[cell.asset]->hooks;
    if (type.steer == nullptr) return;
    std::vector<float>& weights = scratch_.weights;
    weights.clear();
    for (CellId id = cell.first; id != no_cell; id = cells_[id].next) {
      weights.push_back(cells_[id].weight);
    }
    Steering steering = SteeringAccess::make(cells_);
    steering.dt = dt;
    steering.weights = weights;
    with_state(cells_, cell, type, [&](void* state) { type.steer(state, steering); });
    const float* weight = weights.data();
    for (CellId id = cell.first; id != no_cell; id = cells_[id].next, ++weight) {
      if (std::isfinite(*weight) && *weight >= 0) cells_[id].weight = *weight;
    }
  }

  HWY_NOINLINE Travel layer(const Cell& cell, const Stretch& stretch) {
    const float weight = layer_weight(cells_, library_, cell);
    const Travel base = node(cell.first, stretch);
    const Share share{stretch.share, weight};
    const float strength = weight * library_.masks[cell.asset].root_share;
    const Traits traits = (weight == 0 ? weightless : 0) | (strength == 0 ? rooted : 0);
    const Travel overlay = node(cells_[cell.first].next, stretch.for_input(share, traits));
    if (strength == 0 || overlay.cover == 0) return base;
    Travel travel;
    travel.mix_in(base,
                  1 - strength * std::min(overlay.cover / static_cast<float>(stretch.dt), 1.0F));
    travel.mix_in(overlay, strength);
    return travel;
  }

  HWY_NOINLINE Travel crossfade(CellId id, Stretch stretch) {
    Cell& fade = cells_[id];
    Travel travel;
    if (!fade.started) {
      const double wait = std::min(-fade.time, stretch.dt);
      travel = node(fade.first, stretch.first(wait));
      fade.time += wait;
      if (fade.time < -time_epsilon) return travel;
      begin_fade(cells_, id);
      stretch = stretch.after(wait);
    }
    const double left = fade.duration - fade.time;
    const double during = std::min(left, stretch.dt);
    if (fade.duration > 0) travel.append(fading(fade, stretch.first(during)));
    fade.time += during;
    if (left > stretch.dt + time_epsilon) return travel;
    const CellId incoming = end_fade(cells_, id);
    if (during < stretch.dt) travel.append(node(incoming, stretch.after(during)));
    return travel;
  }

  Travel fading(const Cell& fade, const Stretch& stretch) {
    const double progress = fade_progress(fade);
    Travel travel;
    for (CellId id = fade.first, next = no_cell; id != no_cell; id = next) {
      const Cell& input = cells_[id];
      next = input.next;
      const double now = fade_share(input, progress);
      const double slope = (fade_share(input, 1) - input.weight) / fade.duration;
      const Share share{stretch.share, now - slope * stretch.begin, slope};
      const Stretch own = stretch.for_input(share, next != no_cell ? leaving : 0);
      travel.mix_in(node(id, own), static_cast<float>(now + slope * stretch.dt / 2));
    }
    return travel;
  }

  HWY_NOINLINE Travel controller(CellId id, Stretch stretch) {
    Cell& cell = cells_[id];
    const BoundController& bound = library_.controllers[cell.asset];
    Travel travel;
    // States that take no time could hand over to each other for ever.
    std::size_t at_once = 0;
    for (std::size_t fired = 0;; ++fired) {
      const CellId state = faded_in(cells_, cell.first);
      const TransitionQuery query{.state = cell.detail,
                                  .cycles = cell.time,
                                  .clock = read_clock(playback_, state),
                                  .rate = std::abs(stretch.rate * cells_[state].speed),
                                  .dt = stretch.dt,
                                  .timed_only = at_once > 0,
                                  .may_spend_triggers = !stretch.is(leaving)};
      const bool may_fire = at_once < bound.states.size() && fired < max_transitions;
      const DueTransition due = may_fire ? next_transition(bound, cells_, query) : DueTransition{};
      const double wait = due.edge != nullptr ? due.wait : stretch.dt;
      if (wait > 0) travel.append(node(cell.first, stretch.first(wait)));
      if (query.clock.cycle > 0) cell.time += wait * query.rate / query.clock.cycle;
      if (due.edge == nullptr) return travel;

      spend_triggers(*due.edge, cells_);
      enter_state(playback_, id, due.edge->to, due.edge->fade);
      at_once = wait > 0 ? 0 : at_once + 1;
      stretch = stretch.after(wait);
      if (wait > 0 && stretch.dt <= time_epsilon) return travel;
    }
  }

  HWY_NOINLINE Travel blend(Cell& cell, const Stretch& stretch) {
    const BoundBlend& bound = library_.blends[cell.asset];
    const BlendMix& mix = playback_.mix(cell);
    const double seconds = stretch.dt * stretch.rate;
    const double cycles = mix.cycle > 0 ? seconds / mix.cycle : 0;
    Cell& memory = cells_[cell.detail];
    if (seconds != 0 && (memory.detail != mix.leader || cell.backwards != (seconds < 0))) {
      pass_lead(cell, mix, seconds < 0, stretch);
    }
    const auto sweep_of = [&](const BlendInput& input) {
      const double from = position_of(cell, input);
      const double delta =
          input.sync ? cycles * library_.clips[input.clip].timeline.duration : seconds;
      return Sweep{from, from + delta, !cell.started && seconds != 0};
    };

    Travel travel;
    for (const std::size_t i : mix.active) {
      const BoundClip& clip = library_.clips[bound.inputs[i].clip];
      const Timeline timeline{clip.timeline.duration, LoopMode::loop};
      travel.mix_in(travel_of(clip, timeline, sweep_of(bound.inputs[i]), stretch), mix.weights[i]);
    }
    const BlendInput& leader = bound.inputs[mix.leader];
    const BoundClip& clip = library_.clips[leader.clip];
    if (const Sweep sweep = sweep_of(leader); may_reach_event(clip, sweep)) {
      const Share share{stretch.share, mix.weights[mix.leader]};
      report_events(leader.clip, {clip.timeline.duration, LoopMode::loop}, sweep,
                    sweep.to - sweep.from, stretch.for_input(share), memory.skipped);
    }
    if (cell.time + cycles >= 1) cell.wrapped = true;
    if (seconds != 0) cell.started = true;
    cell.time = fraction(cell.time + cycles);
    memory.time += seconds;
    return travel;
  }

  double position_of(const Cell& blend, const BlendInput& input) const {
    const double duration = library_.clips[input.clip].timeline.duration;
    return fraction(input_cycles(cells_, blend, input, duration)) * duration;
  }

  /// Notes a blend's leader and direction, and settles the footsteps if the leader has changed.
  HWY_NOINLINE void pass_lead(Cell& cell, const BlendMix& mix, bool backwards,
                              const Stretch& stretch) {
    Cell& memory = cells_[cell.detail];
    if (cell.backwards != backwards) memory.skipped = 0;
    cell.backwards = backwards;
    if (memory.detail == mix.leader) return;
    const std::vector<BlendInput>& inputs = library_.blends[cell.asset].inputs;
    const auto leader = [&](std::uint16_t index) {
      if (index == no_leader || !inputs[index].sync) return Leader{};
      const BoundClip& clip = library_.clips[inputs[index].clip];
      return Leader{clip.events, clip.timeline.duration, position_of(cell, inputs[index]),
                    inputs[index].offset};
    };
    const Leader from = leader(memory.detail);
    const Leader to = leader(mix.leader);
    HandOver owed;
    if (from.duration > 0 && to.duration > 0) owed = hand_over(from, memory.skipped, to, backwards);
    memory.detail = mix.leader;
    memory.skipped = owed.skipped;
    const Share share{stretch.share, mix.weights[mix.leader]};
    for (std::uint32_t event = 0; owed.missed != 0; ++event, owed.missed >>= 1U) {
      if ((owed.missed & 1U) == 0 || stretch.is(muted)) continue;
      report(inputs[mix.leader].clip, event, to.events[event].time, 0, stretch.for_input(share));
    }
  }

  /// `delta` is how far the clock would go in the whole stretch, if no end stopped it.
  HWY_NOINLINE void report_events(std::uint32_t clip, const Timeline& timeline, const Sweep& sweep,
                                  double delta, const Stretch& stretch, std::uint32_t& skipped) {
    // A controller may sweep thousands of times in one update, each time up to the limit.
    if (scratch_.reports.size() >= max_swept_markers) return;
    if (stretch.is(muted) && skipped == 0) return;
    const std::vector<Marker>& events = library_.clips[clip].events;
    for_each_marker(
        timeline, sweep, events.size(), [&](std::size_t index) { return events[index].time; },
        [&](std::size_t index, double position) {
          const std::uint32_t bit = index < max_paired_events ? 1U << index : 0;
          if ((skipped & bit) != 0) {
            skipped &= ~bit;
          } else if (!stretch.is(muted)) {
            report(clip, static_cast<std::uint32_t>(index), events[index].time,
                   delta != 0 ? (position - sweep.from) / delta : 0, stretch);
          }
        });
  }

  /// `part` is how far through the stretch it happened.
  void report(std::uint32_t clip, std::uint32_t event, double time, double part,
              const Stretch& stretch) {
    const double moment = stretch.begin + std::clamp(part, 0.0, 1.0) * stretch.dt;
    scratch_.reports.push_back({moment, time, clip, event, weight_at(stretch.share, moment),
                                static_cast<std::uint32_t>(scratch_.reports.size())});
  }

  const Playback& playback_;
  Cells& cells_;
  const Library& library_;
  AdvanceScratch& scratch_;
};

bool has_root_motion(CellKind kind, std::uint32_t asset, const Library& library) {
  switch (kind) {
    case CellKind::clip:
      return !library.clips[asset].root.empty();
    case CellKind::blend:
      return std::ranges::any_of(library.blends[asset].inputs, [&](const BlendInput& input) {
        return has_root_motion(CellKind::clip, input.clip, library);
      });
    case CellKind::controller:
      return std::ranges::any_of(library.controllers[asset].states, [&](const auto& state) {
        return has_root_motion(state.play.kind, state.play.index, library);
      });
    default:
      return false;
  }
}

}  // namespace

Motion advance(const Playback& playback, double dt, AdvanceScratch& scratch) {
  scratch.reports.clear();
  return advance_part(playback, 0, dt, scratch);
}

Motion advance_part(const Playback& playback, double begin, double dt, AdvanceScratch& scratch) {
  if (playback.cells.root == no_cell) return {};
  const std::size_t earlier = scratch.reports.size();
  const Stretch part{.begin = begin, .dt = std::min(dt, max_dt), .rate = playback.cells.speed};
  const Motion motion = Advancer(playback, scratch).node(playback.cells.root, part).motion;
  if (const std::span added = std::span(scratch.reports).subspan(earlier); added.size() > 1) {
    std::sort(added.begin(), added.end(), [](const Report& a, const Report& b) {
      return std::tie(a.moment, a.order) < std::tie(b.moment, b.order);
    });
  }
  return std::isfinite(motion.x + motion.y + motion.z + motion.yaw) ? motion : Motion{};
}

bool has_root_motion(const Cells& cells, const Library& library) {
  return std::ranges::any_of(cells.used(), [&](const Cell& cell) {
    return has_root_motion(cell.kind, cell.asset, library);
  });
}

}  // namespace animkiln::detail

float animkiln::Steering::parameter(Name name) const { return cells_->parameter(name); }
