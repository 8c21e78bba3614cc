#include "runtime/src/systems/followers/follower_system.h"

#include <algorithm>
#include <cmath>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/math/clock.h"
#include "runtime/src/math/seeds.h"
#include "runtime/src/systems/stepping/stepper.h"

namespace animkiln::detail {
namespace {

Timeline timeline_of(const Follower& follower) {
  return {follower.duration, static_cast<LoopMode>(follower.loop)};
}

}  // namespace

float Follower::progress() const {
  if (duration <= 0) return 0;
  return static_cast<float>(Clock{.position = elapsed}.time(timeline_of(*this)) / duration);
}

FollowerSystem::FollowerSystem(World& world) : world_(world), followers_(world.pool<Follower>()) {
  use_system<SteppingSystem>(world);
  WorldCore::of(world).schedule<&FollowerSystem::update>(Phase::followers, this,
                                                         "animkiln: followers");
}

void FollowerSystem::start(Entity entity, AssetId spline, const FollowOptions& options,
                           const HomingState& homing, double age) {
  solver_.reserve(*WorldCore::of(world_).assets.get<Spline>(spline));
  if (!world_.has<Transform>(entity)) world_.add<Transform>(entity);
  world_.add(entity, Follower{.homing = homing,
                              .elapsed = -options.delay,
                              .duration = options.duration,
                              .ease = options.ease,
                              .spline = spline,
                              .loop = static_cast<std::uint32_t>(options.loop),
                              .face = options.face ? 1U : 0U});
  if (options.delay <= 0) move(entity, *followers_.find(entity), 0, age);
}

std::uint64_t FollowerSystem::next_seed() { return derive_seed(0, seeds_given_++); }

bool FollowerSystem::move(Entity entity, Follower& follower, double dt, double age) {
  HomingState& homing = follower.homing;
  homing.refresh(world_);
  follower.elapsed += dt;
  if (follower.elapsed < -time_epsilon) return false;
  const bool starts = homing.started == 0;
  const double start_age = age + std::max(follower.elapsed, 0.0);
  if (starts) homing.start(world_, entity);

  const Timeline timeline = timeline_of(follower);
  if (timeline.repeats() && follower.elapsed >= timeline.period() - time_epsilon) {
    Clock clock;
    clock.advance(timeline, follower.elapsed);
    follower.elapsed = clock.position;
  }
  const bool landed = !timeline.repeats() && follower.elapsed >= follower.duration - time_epsilon;
  const bool returning = timeline.repeats() && follower.elapsed > follower.duration;

  const Flight flight = homing.flight(*WorldCore::of(world_).assets.get<Spline>(follower.spline));
  const bool face = follower.face != 0;
  if (starts && world_.has<Transform>(entity)) {
    const Transform before = world_.get<Transform>(entity);
    move_follower(world_, entity, flight, solver_.place(flight, 0, face), face);
    notify_if_teleported(world_, entity, before, start_age);
  }
  Transform place = landed ? solver_.landing(flight, face)
                           : solver_.place(flight, follower.ease(follower.progress()), face);
  if (returning) place.rotation = place.rotation * Quat{0, 1, 0, 0};
  move_follower(world_, entity, flight, place, face);
  return landed;
}

void FollowerSystem::advance_entity(Entity entity, double dt, double age) {
  Follower* follower = followers_.find(entity);
  if (follower == nullptr || !move(entity, *follower, dt, age)) return;

  const std::string_view name = WorldCore::of(world_).assets.get(follower->spline)->name();
  const double spare = std::clamp(follower->elapsed - follower->duration, 0.0, dt);
  WorldCore::of(world_).events.push_back({.entity = entity,
                                          .type = EventType::finished,
                                          .name = name,
                                          .clip = name,
                                          .time = follower->duration,
                                          .age = age + spare});
  world_.remove<Follower>(entity);
}

double FollowerSystem::time_to_begin_or_end(Entity entity, double limit) const {
  const Follower* follower = followers_.find(entity);
  if (follower == nullptr) return limit;
  const bool waiting = follower->homing.started == 0;
  if (!waiting && timeline_of(*follower).repeats()) return limit;
  return std::clamp((waiting ? 0 : follower->duration) - follower->elapsed, 0.0, limit);
}

// Homing followers run last, so that they see their targets' new positions.
void FollowerSystem::update(double dt) {
  const Pool<Stepped>& stepped = world_.pool<Stepped>();
  for (const bool homing : {false, true}) {
    for (std::size_t row = 0; row < followers_.size();) {
      const Entity entity = followers_.entities()[row];
      const std::size_t before = followers_.size();
      if (followers_.components()[row].homing.homes() == homing &&
          stepped.find(entity) == nullptr) {
        advance_entity(entity, dt, 0);
      }
      // One that has finished has given its row to the last.
      if (followers_.size() == before) ++row;
    }
  }
}

void FollowerSystem::rebind() {
  for (std::size_t row = followers_.size(); row-- > 0;) {
    const AssetId id = followers_.components()[row].spline;
    if (const auto* spline = WorldCore::of(world_).assets.get<Spline>(id)) {
      solver_.reserve(*spline);
    } else {
      world_.remove<Follower>(followers_.entities()[row]);
    }
  }
}

void FollowerSystem::mark_assets(AssetMarker& marker) const {
  for (const Follower& follower : followers_.components()) marker.mark(follower.spline);
}

void FollowerSystem::save(SnapshotWriter& out) const {
  out.write(followers_);
  out.write(seeds_given_);
}

void FollowerSystem::restore(SnapshotReader& in) {
  in.read(followers_);
  in.read(seeds_given_);
}

}  // namespace animkiln::detail
