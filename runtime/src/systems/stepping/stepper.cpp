#include "runtime/src/systems/stepping/stepper.h"

#include <algorithm>
#include <cmath>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/character/characters.h"
#include "runtime/src/systems/followers/follower_system.h"
#include "runtime/src/systems/stepping/mover.h"
#include "runtime/src/systems/tweens/tween_system.h"

namespace animkiln::detail {
namespace {

// Root motion under a turning tween has no closed form, so it is integrated by the midpoint rule.
constexpr double substeps_per_second = 60;
// These bound the work of a hitch: the substeps of a part, and the parts that get any.
constexpr double max_substeps = 1024;
constexpr std::size_t max_integrated_parts = 256;

}  // namespace

EntityStepper::EntityStepper(World& world, Entity entity, double dt)
    : movers_{find_system<TweenSystem>(world), find_system<FollowerSystem>(world)},
      characters_(find_system<Characters>(world)),
      entity_(entity),
      dt_(dt),
      age_(dt) {}

void EntityStepper::advance_to(double age) {
  age = std::min(age, age_);
  if (characters_ != nullptr && characters_->applies_root_motion(entity_)) {
    advance_with_root_motion(age);
  } else {
    const double seconds = age_ - age;
    advance_skeleton(seconds);
    advance_tweens_and_follower(seconds);
  }
  age_ = age;
}

// The interval is cut wherever a tween or the follower begins or ends. In each part they write
// last, so root motion is lost from the fields that they set, for just as long as they run.
void EntityStepper::advance_with_root_motion(double age) {
  double left = age_ - age;
  for (std::size_t part = 0;; ++part) {
    double next = left;
    for (const Mover* mover : movers_) {
      if (mover != nullptr) next = mover->time_to_begin_or_end(entity_, next);
    }
    const double seconds = next == 0 || next < left - time_epsilon ? next : left;
    if (seconds > time_epsilon && part < max_integrated_parts && rotates_or_scales()) {
      const double substeps =
          std::min(std::ceil((seconds - time_epsilon) * substeps_per_second), max_substeps);
      const double half = seconds / substeps / 2;
      for (int i = 0; i < static_cast<int>(substeps); ++i) {
        const double begin = dt_ - age_;
        advance_tweens_and_follower(half);
        characters_->advance_early(entity_, begin, 2 * half);
        advance_tweens_and_follower(half);
      }
    } else {
      advance_skeleton(seconds);
      advance_tweens_and_follower(seconds);
    }
    if (seconds == left) return;
    left -= seconds;
  }
}

bool EntityStepper::rotates_or_scales() const {
  return std::ranges::any_of(movers_, [&](const Mover* mover) {
    return mover != nullptr && mover->rotates_or_scales(entity_);
  });
}

void EntityStepper::advance_skeleton(double seconds) {
  if (characters_ != nullptr) characters_->advance_early(entity_, dt_ - age_, seconds);
}

void EntityStepper::advance_tweens_and_follower(double seconds) {
  age_ = std::max(age_ - seconds, 0.0);
  for (Mover* mover : movers_) {
    if (mover != nullptr) mover->advance_entity(entity_, seconds, age_);
  }
}

SteppingSystem::SteppingSystem(World& world) : world_(world) {
  // Made now, so that no update allocates them.
  world.pool<Stepped>();
  world.pool<RunningTween>();
  world.pool<TweenGroup>();
  world.pool<Follower>();
  WorldCore::of(world).schedule<&SteppingSystem::select>(Phase::stepping, this,
                                                         "animkiln: stepping");
  WorldCore::of(world).schedule<&SteppingSystem::update>(Phase::homing_stepping, this,
                                                         "animkiln: homing stepping");
}

void SteppingSystem::select(double dt) {
  const Characters* characters = find_system<Characters>(world_);
  if (characters == nullptr) return;
  const Pool<RunningTween>& singles = world_.pool<RunningTween>();
  const Pool<TweenGroup>& groups = world_.pool<TweenGroup>();
  const Pool<Follower>& followers = world_.pool<Follower>();
  const auto select_among = [&](std::span<const Entity> entities) {
    for (const Entity entity : entities) {
      const Follower* follower = followers.find(entity);
      const TweenGroup* group = groups.find(entity);
      const bool driven = follower != nullptr || singles.find(entity) != nullptr ||
                          (group != nullptr && !group->tweens.empty());
      if (!driven || !characters->applies_root_motion(entity) || world_.has<Stepped>(entity))
        continue;
      world_.add<Stepped>(entity);
      stepped_.push_back({entity, follower != nullptr && follower->homing.homes()});
    }
  };
  // Search the shorter list, so that neither a crowd nor a swarm of tweens pays for the other.
  if (characters->entities().size() <= singles.size() + groups.size() + followers.size()) {
    select_among(characters->entities());
  } else {
    for (const auto each : {singles.entities(), groups.entities(), followers.entities()}) {
      select_among(each);
    }
  }
  for (const SteppedEntity& each : stepped_) {
    if (!each.homes) EntityStepper(world_, each.entity, dt).advance_to(0);
  }
}

void SteppingSystem::update(double dt) {
  for (const SteppedEntity& each : stepped_) {
    if (each.homes) EntityStepper(world_, each.entity, dt).advance_to(0);
    world_.remove<Stepped>(each.entity);
  }
  stepped_.clear();
}

}  // namespace animkiln::detail
