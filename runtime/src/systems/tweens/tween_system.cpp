#include "runtime/src/systems/tweens/tween_system.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/src/curve/eased.h"
#include "runtime/src/ecs/world_core.h"
#include "runtime/src/math/clock.h"
#include "runtime/src/math/mid_cycle.h"
#include "runtime/src/math/rounding.h"
#include "runtime/src/systems/stepping/stepper.h"

namespace animkiln::detail {
namespace {

using Offset = std::array<double, 3>;

/// Rounded as the angles are, so that whole turns cancel exactly.
constexpr float turn = radians(360);

enum Channel : std::uint8_t { position, rotation, scale, channel_count };

Channel channel_of(TweenType type) {
  if (type <= TweenType::move_by || type == TweenType::hover) return position;
  return type <= TweenType::rotate_by ? rotation : scale;
}

bool adds(TweenType type) {
  return type == TweenType::move_by || type == TweenType::rotate_by || type == TweenType::scale_by;
}

Vec3 to_vec3(const Offset& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

double rounding_error(double value) { return value - round_to_float(value); }

/// A rounding error too large for `value` belongs to one that the game has written over since.
double with_owed(float value, float owed) {
  return value + owed == value ? double{value} + owed : value;
}

Vec3 short_way(Vec3 angles) {
  return {std::remainder(angles.x, turn), std::remainder(angles.y, turn),
          std::remainder(angles.z, turn)};
}

/// Of a rotation's two sets of angles, the smaller: a yaw of 120 degrees is not 180, 60, 180.
Vec3 simplest_angles(Quat q) {
  const Vec3 first = to_euler(normalize(q));
  const Vec3 second = short_way({first.x + pi, pi - first.y, first.z + pi});
  const auto size = [](Vec3 v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); };
  return size(second) < size(first) ? second : first;
}

Vec3 angles_of(const Transform& transform, const TweenedAngles& last) {
  return last.rotation == transform.rotation ? last.angles : simplest_angles(transform.rotation);
}

struct TweenStep {
  float t = 0;        ///< How far through its cycle, from 0 to 1.
  double loops = 0;   ///< How often it started over.
  double spare = -1;  ///< The time left over after its end; below 0 if it goes on.

  bool finished() const { return spare >= 0; }
};

inline TweenStep advance(RunningTween& tween, double dt) {
  if (tween.duration <= time_epsilon) return {.t = 1, .spare = dt};
  const Timeline timeline{tween.duration, tween.loop};
  Clock clock{tween.position};
  const Sweep sweep = clock.advance(timeline, dt);
  tween.position = clock.position;
  TweenStep step{static_cast<float>(clock.time(timeline) / tween.duration)};
  if (sweep.finished) {
    step.spare = std::max(sweep.from + dt - tween.duration, 0.0);
  } else if (sweep.to != clock.position && tween.loop == LoopMode::loop) {
    step.loops = std::round((sweep.to - clock.position) / tween.duration);
  }
  return step;
}

/// Where a `_to` tween or a hover is.
[[gnu::always_inline]] inline Vec3 place_of(const RunningTween& tween, float t) {
  const bool returning = tween.type == TweenType::hover && t >= 0.5F;
  if (tween.type == TweenType::hover) t = returning ? 2 * t - 1 : 2 * t;
  const float share = eased(tween.ease, t);
  return returning ? lerp(tween.value, tween.from, share) : lerp(tween.from, tween.value, share);
}

/// What a `_by` tween adds in one step.
[[gnu::always_inline]] inline Offset take_change(RunningTween& tween, const TweenStep& step) {
  const float reached = eased(tween.ease, step.t);
  double share = static_cast<double>(reached) - tween.eased;
  if (step.loops != 0) share += step.loops * tween.ease(1);
  tween.eased = reached;
  return {tween.value.x * share, tween.value.y * share, tween.value.z * share};
}

void accumulate(Offset& sum, const Offset& change, Channel channel) {
  for (std::size_t i = 0; i < sum.size(); ++i) {
    sum[i] += change[i];
    if (channel == rotation && std::abs(sum[i]) >= turn) sum[i] = std::fmod(sum[i], turn);
  }
}

/// How long until the next time at which one of the tweens begins, or stops leading.
double time_to_next_change(const Vector<GroupedTween>& tweens, double limit) {
  double next = limit;
  for (const RunningTween& tween : tweens) {
    if (!tween.begun) {
      next = std::min(next, -tween.position);
    } else if (tween.loop == LoopMode::once && !adds(tween.type)) {
      next = std::min(next, tween.duration - tween.position);
    }
  }
  return next < limit - time_epsilon ? std::max(next, 0.0) : limit;
}

}  // namespace

/// An entity's transform as three channels of three numbers.
class TweenSystem::Subject {
 public:
  Subject(Entity entity, Transform& transform, Pool<TweenedAngles>& angles)
      : entity_(entity), transform_(transform), angles_(angles) {}

  Entity entity() const { return entity_; }

  [[gnu::always_inline]] Vec3 get(Channel channel) const {
    if (channel != rotation) return channel == position ? transform_.position : transform_.scale;
    const TweenedAngles* last = angles_.find(entity_);  // Saved state may have been forged.
    return angles_of(transform_, last != nullptr ? *last : TweenedAngles{});
  }

  [[gnu::always_inline]] void set(Channel channel, Vec3 value) {
    if (channel == position) {
      transform_.position = value;
    } else if (channel == scale) {
      transform_.scale = value;
    } else {
      transform_.rotation = from_euler(value);
      if (TweenedAngles* last = angles_.find(entity_)) *last = {value, transform_.rotation};
    }
  }

  /// What rounding keeps back goes to `owed` and is added next time, so that sums do not drift.
  [[gnu::always_inline]] void add(Channel channel, const Offset& change, Vec3& owed) {
    const Vec3 old = get(channel);
    Offset sum{with_owed(old.x, owed.x), with_owed(old.y, owed.y), with_owed(old.z, owed.z)};
    accumulate(sum, change, channel);
    const Vec3 rounded = to_vec3(sum);
    if (!is_finite(rounded)) return;
    owed = to_vec3({rounding_error(sum[0]), rounding_error(sum[1]), rounding_error(sum[2])});
    set(channel, rounded);
  }

  /// Of a tween that is the entity's only one.
  [[gnu::always_inline]] void apply(RunningTween& tween, const TweenStep& step) {
    if (adds(tween.type)) {
      add(channel_of(tween.type), take_change(tween, step), tween.from);
    } else {
      set(channel_of(tween.type), place_of(tween, step.t));
    }
  }

  void begin(RunningTween& tween) const {
    const Channel channel = channel_of(tween.type);
    if (adds(tween.type)) {
      tween.from = {};
    } else if (!tween.has_from) {
      tween.from = get(channel);
    }
    if (channel == rotation && tween.ease.kind == Ease::clerp) {
      tween.value = tween.from + short_way(tween.value - tween.from);
    }
    tween.position = 0;
    tween.begun = true;
  }

 private:
  Entity entity_;
  Transform& transform_;
  Pool<TweenedAngles>& angles_;
};

TweenSystem::TweenSystem(World& world)
    : world_(world),
      transforms_(world.pool<Transform>()),
      singles_(world.pool<RunningTween>()),
      groups_(world.pool<TweenGroup>()),
      angles_(world.pool<TweenedAngles>()),
      remainders_(world.pool<TweenRemainder>()) {
  use_system<SteppingSystem>(world);
  WorldCore::of(world).schedule<&TweenSystem::update>(Phase::tweens, this, "animkiln: tweens");
}

TweenId TweenSystem::start(Entity entity, const TweenDesc& desc) {
  if (++last_id_ == 0) ++last_id_;
  const TweenOptions& options = desc.options;
  const RunningTween tween{.position = -options.delay,
                           .duration = options.duration,
                           .from = options.from.value_or(Vec3{}),
                           .value = desc.value,
                           .ease = options.ease,
                           .id = TweenId{last_id_},
                           .type = desc.type,
                           .loop = options.loop,
                           .has_from = options.from.has_value()};
  if (transforms_.find(entity) == nullptr) world_.add<Transform>(entity);
  if (channel_of(desc.type) == rotation && angles_.find(entity) == nullptr) {
    world_.add<TweenedAngles>(entity);
  }
  if (desc.type == TweenType::move_by && remainders_.find(entity) == nullptr) {
    world_.add<TweenRemainder>(entity);
  }

  if (const RunningTween* only = singles_.find(entity)) {
    world_.add(entity, TweenGroup{{{*only}}});
    world_.remove<RunningTween>(entity);
  }
  if (TweenGroup* group = groups_.find(entity)) {
    const auto begins_later = [&](const RunningTween& other) {
      return !other.begun && other.position < tween.position - time_epsilon;
    };
    Vector<GroupedTween>& tweens = group->tweens;
    tweens.insert(std::find_if(tweens.begin(), tweens.end(), begins_later), {tween});
  } else {
    world_.add(entity, tween);
  }
  return tween.id;
}

[[gnu::always_inline]] inline TweenSystem::Subject TweenSystem::subject_of(Entity entity) {
  Transform* transform = transforms_.find(entity);
  if (transform == nullptr) transform = &(nobody_ = {});
  return {entity, *transform, angles_};
}

void TweenSystem::begin(const Subject& subject, RunningTween& tween) {
  subject.begin(tween);
  if (tween.type != TweenType::move_by) return;
  const TweenRemainder last = std::exchange(*remainders_.find(subject.entity()), {});
  if (last.position == subject.get(position)) tween.from = last.owed;
}

void TweenSystem::finish(const Subject& subject, const RunningTween& tween, double age) {
  if (tween.type == TweenType::move_by) {
    *remainders_.find(subject.entity()) = {subject.get(position), tween.from};
  }
  WorldCore::of(world_).events.push_back({.entity = subject.entity(),
                                          .type = EventType::finished,
                                          .name = type_name(tween.type),
                                          .time = tween.duration,
                                          .age = age});
}

/// The short way for nearly every update. False, with nothing done, near an end or a wrap.
[[gnu::always_inline]] inline bool TweenSystem::update_mid_cycle(Entity entity, RunningTween& tween,
                                                                 double dt) {
  const double next = tween.position + dt;
  if (!tween.begun || !is_mid_cycle({tween.duration, tween.loop}, next)) return false;
  tween.position = next;
  const double time = mid_cycle_time(tween.duration, next);
  const auto t = static_cast<float>(time / tween.duration);
  Transform* transform = transforms_.find(entity);
  if (transform != nullptr &&
      (tween.type == TweenType::move_to || tween.type == TweenType::scale_to)) {
    Vec3& field = tween.type == TweenType::move_to ? transform->position : transform->scale;
    field = lerp(tween.from, tween.value, eased(tween.ease, t));
  } else {
    subject_of(entity).apply(tween, {t});
  }
  return true;
}

/// False once the tween has finished.
bool TweenSystem::update_single(Entity entity, RunningTween& tween, double dt, double age) {
  if (!tween.begun) {
    tween.position += dt;
    if (tween.position < -time_epsilon) return true;
    dt = std::max(tween.position, 0.0);
    begin(subject_of(entity), tween);
  }
  const TweenStep step = advance(tween, dt);
  subject_of(entity).apply(tween, step);
  if (step.finished()) finish(subject_of(entity), tween, age + step.spare);
  return !step.finished();
}

/// Advances over an interval in which no tween begins, and none but a `_by` tween ends early.
void TweenSystem::step_group(Subject& subject, Vector<GroupedTween>& tweens, double dt,
                             double age) {
  const auto end_if_finished = [&](RunningTween& tween, const TweenStep& step) {
    if (!step.finished()) return;
    finish(subject, tween, age + step.spare);
    tween.id = TweenId::none;
  };
  std::array<Offset, channel_count> added{};
  for (RunningTween& tween : tweens) {
    if (!tween.begun || !adds(tween.type)) continue;
    const Channel channel = channel_of(tween.type);
    const TweenStep step = advance(tween, dt);
    const Offset change = take_change(tween, step);
    subject.add(channel, change, tween.from);
    accumulate(added[channel], change, channel);
    end_if_finished(tween, step);
  }
  for (GroupedTween& tween : tweens) {
    if (!tween.begun) tween.position += dt;
    if (!tween.begun || adds(tween.type)) continue;
    const Channel channel = channel_of(tween.type);
    accumulate(tween.offset, added[channel], channel);
    const TweenStep step = advance(tween, dt);
    const Vec3 place = place_of(tween, step.t) + to_vec3(tween.offset);
    if (is_finite(place)) subject.set(channel, place);
    end_if_finished(tween, step);
  }
  std::erase_if(tweens, [](const RunningTween& tween) { return tween.id == TweenId::none; });
}

// The update is cut wherever the tweens hand over, so each starts from what the last one left.
void TweenSystem::update_group(Entity entity, Vector<GroupedTween>& tweens, double dt, double age) {
  Subject subject = subject_of(entity);
  const auto is_due = [](const RunningTween& tween) {
    return !tween.begun && tween.position >= -time_epsilon;
  };
  double left = dt;
  while (!tweens.empty()) {
    if (const auto due = std::find_if(tweens.begin(), tweens.end(), is_due); due != tweens.end()) {
      begin(subject, *due);
      step_group(subject, tweens, 0, age + left);
    } else if (left > 0) {
      const double interval = time_to_next_change(tweens, left);
      left -= interval;
      step_group(subject, tweens, interval, age + left);
    } else {
      return;
    }
  }
}

void TweenSystem::advance_entity(Entity entity, double dt, double age) {
  if (TweenGroup* group = groups_.find(entity)) {
    update_group(entity, group->tweens, dt, age);
  } else if (RunningTween* tween = singles_.find(entity)) {
    if (!update_single(entity, *tween, dt, age)) world_.remove<RunningTween>(entity);
  }
}

template <class Visit>
void TweenSystem::for_each_tween(Entity entity, Visit visit) const {
  if (const TweenGroup* group = groups_.find(entity)) {
    for (const RunningTween& tween : group->tweens) visit(tween);
  } else if (const RunningTween* tween = singles_.find(entity)) {
    visit(*tween);
  }
}

double TweenSystem::time_to_begin_or_end(Entity entity, double limit) const {
  for_each_tween(entity, [&](const RunningTween& tween) {
    if (!tween.begun) {
      limit = std::min(limit, -tween.position);
    } else if (tween.loop == LoopMode::once) {
      limit = std::min(limit, tween.duration - tween.position);
    }
  });
  return std::max(limit, 0.0);
}

bool TweenSystem::rotates_or_scales(Entity entity) const {
  bool any = false;
  for_each_tween(entity, [&](const RunningTween& tween) {
    any |= tween.begun && channel_of(tween.type) != position;
  });
  return any;
}

void TweenSystem::update(double dt) {
  const Pool<Stepped>& stepped = world_.pool<Stepped>();
  const auto is_stepped = [&, any = stepped.size() != 0](Entity entity) {
    return any && stepped.find(entity) != nullptr;
  };
  // Removing a row moves the last one into its place, and no other.
  const Entity* entities = singles_.entities().data();
  RunningTween* tweens = singles_.components().data();
  for (std::size_t row = 0, count = singles_.size(); row < count;) {
    hwy::Prefetch(tweens + std::min(row + 16, count - 1));
    const Entity entity = entities[row];
    if (is_stepped(entity) || update_mid_cycle(entity, tweens[row], dt) ||
        update_single(entity, tweens[row], dt, 0)) {
      ++row;
    } else {
      world_.remove<RunningTween>(entity);
      --count;
    }
  }
  for (std::size_t row = 0; row < groups_.size(); ++row) {
    const Entity entity = groups_.entities()[row];
    if (!is_stepped(entity)) update_group(entity, groups_.components()[row].tweens, dt, 0);
  }
}

void TweenSystem::save(SnapshotWriter& out) const {
  out.write(last_id_);
  out.write(singles_);
  out.write(angles_);
  out.write(remainders_);
  out.write(groups_);
}

void TweenSystem::restore(SnapshotReader& in) {
  in.read(last_id_);
  in.read(singles_);
  in.read(angles_);
  in.read(remainders_);
  in.read(groups_);
}

}  // namespace animkiln::detail
