#include "runtime/src/particles/emitter.h"

#include <utility>

#include "runtime/src/particles/population.h"

namespace animkiln::detail {
namespace {

// Each way to emit numbers its own particles, so that the order in which updates interleave them
// cannot change anyone's key.
enum class Stream : std::uint32_t { rate, distance, asked, bursts };

// The births of one update. Times are on the emitter's clock.
class Births {
 public:
  Births(Emitter& emitter, Population& population)
      : state_(emitter.state),
        desc_(emitter.effect->desc()),
        limit_(emitter.effect->birth_limit),
        population_(population),
        reach_(std::min(state_.clock, state_.stop_time)) {}

  void of_request(double time) {
    all_at_once(stream(Stream::asked), state_.asked_births, state_.pending, time);
    state_.asked_births += std::exchange(state_.pending, 0);
  }

  // `since` is where the last update ended.
  void of_bursts(const Timetable& timetable, double since) {
    for (std::size_t i = 0; i < timetable.bursts.size(); ++i) {
      const BurstSeries& burst = timetable.bursts[i];
      const std::uint64_t end = burst.reached(reach_ - desc_.delay);
      const std::uint64_t begin = burst.reached(since - desc_.delay);
      if (begin >= end || burst.count == 0) continue;
      const std::uint64_t recent =
          std::clamp(burst.reached(population_.horizon() - desc_.delay), begin, end);
      const std::uint64_t kept = std::min(end - recent, limit_ / burst.count + 1);
      for (std::uint64_t firing = end - kept; firing < end; ++firing) {
        all_at_once(stream(Stream::bursts, i), firing * burst.count, burst.count,
                    desc_.delay + burst.time_of(firing));
      }
      const std::uint32_t fit = std::min(burst.count, desc_.max_particles);
      population_.count_gone(product(recent - begin, fit));
      population_.drop(product(recent - begin, burst.count - fit));
      population_.pass_over(product(end - kept - recent, burst.count));
    }
  }

  void of_rate(const Timetable& timetable) {
    if (state_.rate == 0) return;
    const double origin = desc_.delay + state_.rate_time;
    const auto born_by = [&](double time) {
      if (time < origin) return std::uint64_t{0};
      return to_count(state_.rate_count + (time - origin) * state_.rate + 1);
    };
    const double until =
        std::min(reach_ + time_epsilon, desc_.delay + timetable.flow_end - time_epsilon);
    in_turn(stream(Stream::rate), state_.rate_births, born_by(population_.horizon()),
            born_by(until), [&](std::uint64_t n) {
              return origin + (static_cast<double>(n) - state_.rate_count) / state_.rate;
            });
  }

  void of_distance(const Timetable& timetable, const EmitterMotion& motion) {
    if (desc_.rate_over_distance == 0 || motion.length() <= 0) return;
    const double from = std::max(motion.start(), desc_.delay);
    const double to =
        std::min({motion.start() + motion.length(), reach_, desc_.delay + timetable.flow_end});
    const double rate = motion.distance() * desc_.rate_over_distance / motion.length();
    if (to <= from || !(rate > 0 && std::isfinite(rate))) return;

    // Positions are floats, so a way that falls short by their rounding counts as whole.
    constexpr double slack = 1e-4;
    const double carried = state_.distance_count;
    const std::uint64_t first = state_.distance_births;
    const auto earned_by = [&](double time) { return carried + (time - from) * rate; };
    const std::uint64_t count = to_count(earned_by(to) + slack);
    state_.distance_count = std::min(earned_by(to) - static_cast<double>(count), 1 - 2 * slack);
    in_turn(stream(Stream::distance), state_.distance_births,
            first + to_count(earned_by(population_.horizon())), first + count,
            [&](std::uint64_t n) {
              return std::min(from + (static_cast<double>(n - first + 1) - carried) / rate, to);
            });
  }

 private:
  std::uint32_t stream(Stream which, std::size_t index = 0) const {
    return scramble(state_.seed + static_cast<std::uint32_t>(which) +
                    static_cast<std::uint32_t>(index));
  }

  void all_at_once(std::uint32_t stream, std::uint64_t first, std::uint64_t count, double time) {
    const std::uint64_t most = std::min<std::uint64_t>(count, desc_.max_particles);
    std::uint64_t born = 0;
    while (born < most && population_.spawn(particle_key(stream, first + born), time)) ++born;
    population_.drop(count - born);
  }

  // Spawns the particles from `next` up to `end`. Those before `recent` are gone by now.
  template <class TimeOf>
  void in_turn(std::uint32_t stream, std::uint64_t& next, std::uint64_t recent, std::uint64_t end,
               TimeOf time_of) {
    if (end <= next) return;
    recent = std::clamp(recent, next, end);
    const std::uint64_t first = end - std::min(end - recent, limit_);
    std::uint64_t n = first;
    while (n < end && population_.spawn(particle_key(stream, n), time_of(n))) ++n;
    if (recent > next) population_.count_gone(recent - next);
    if (const std::uint64_t left = (first - recent) + (end - n); left > 0)
      population_.pass_over(left);
    next = end;
  }

  EmitterState& state_;
  const EffectSettings& desc_;
  std::uint64_t limit_;
  Population& population_;
  double reach_;
};

}  // namespace

void Emitter::advance(double dt, const Transform& pose, double travel_time) {
  dt = std::min(dt, longest_update);
  const Transform from = state.teleported ? pose : state.pose;
  const double moving = std::min(std::exchange(state.pose_age, never), dt);
  state.teleported = false;
  state.pose = pose;

  double since = state.clock;
  state.clock += dt;
  double asked_at = since;
  if (!state.started) {
    if (state.clock < -time_epsilon) return;
    state.started = true;
    since = -never;
    asked_at = timetable() != nullptr ? effect->desc().prewarm : 0;
    state.clock += asked_at;
    state.stop_time += asked_at;
  }

  const EmitterMotion motion(from, pose, state.clock - moving,
                             std::min(dt, travel_time) - (dt - moving));
  Population population(*this, motion);
  population.age();
  Births births(*this, population);
  if (state.pending > 0) births.of_request(asked_at);
  if (const Timetable* plan = timetable()) {
    births.of_bursts(*plan, since);
    births.of_rate(*plan);
    births.of_distance(*plan, motion);
  }
}

void Emitter::set_rate(double rate) {
  const double time = std::max(state.clock - effect->desc().delay, state.rate_time);
  state.rate_count += (time - state.rate_time) * state.rate;
  state.rate_time = time;
  state.rate = rate;
}

void Emitter::stop(double delay) {
  state.stop_time = std::min(state.stop_time, state.clock + delay);
  if (delay == 0) state.mode = EmitterMode::spent;
}

bool Emitter::emitting() const {
  if (state.mode == EmitterMode::spent) return false;
  if (!state.started) return true;
  double end = state.stop_time;
  if (const Timetable* plan = timetable()) {
    end = std::min(
        end, effect->desc().delay + std::max(plan->end, state.rate_changed ? plan->flow_end : 0));
  }
  return state.clock + time_epsilon < end;
}

bool Emitter::finished() const {
  const auto is_empty = [](const ParticlePool& pool) { return pool.size() == 0; };
  return is_empty(own) && state.pending == 0 && !emitting() &&
         std::all_of(offspring.begin(), offspring.end(), is_empty);
}

void Emitter::rebind(const Effect& fresh, const Effect* old) {
  for (; pool_count() > fresh.sub_effects.size(); offspring.pop_back()) {
    own.spawned += offspring.back().spawned;
    own.dropped += offspring.back().dropped;
  }
  for (std::size_t index = 0; old != nullptr && index < pool_count(); ++index) {
    for (std::size_t particle = 0; particle < pool(index).size(); ++particle) {
      Trajectory path = pool(index).get(particle);
      relaunch(old->sub_effects[index], fresh.sub_effects[index], path, state.clock);
      pool(index).set(particle, path);
    }
  }
  offspring.resize(fresh.sub_effects.size() - 1);
  effect = &fresh;
  if (!state.rate_changed && state.rate != fresh.desc().rate) set_rate(fresh.desc().rate);
}

}  // namespace animkiln::detail
