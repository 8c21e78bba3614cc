#include "runtime/src/systems/sequences/pacer.h"

#include <algorithm>
#include <cmath>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/animation/system.h"
#include "runtime/src/systems/followers/follower_system.h"
#include "runtime/src/systems/paced.h"
#include "runtime/src/systems/tween_system.h"

namespace animkiln::detail {
namespace {

// Root motion under a turning tween has no closed form, so it is integrated by the midpoint rule.
constexpr double substeps_per_second = 60;
// These bound the work of a hitch: the substeps of a part, and the parts that get any.
constexpr double max_substeps = 1024;
constexpr std::size_t max_integrated_parts = 256;

}  // namespace

Pacer::Pacer(World& world, Entity entity, double dt)
    : tweens_(WorldCore::of(world).system<TweenSystem>()),
      followers_(WorldCore::of(world).system<FollowerSystem>()),
      animation_(WorldCore::of(world).system<AnimationSystem>()),
      entity_(entity),
      dt_(dt),
      age_(dt) {}

void Pacer::advance_to(double age) {
  age = std::min(age, age_);
  if (animation_.applies_root_motion(entity_)) {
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
void Pacer::advance_with_root_motion(double age) {
  double left = age_ - age;
  for (std::size_t part = 0;; ++part) {
    const double next =
        followers_.time_to_begin_or_end(entity_, tweens_.time_to_begin_or_end(entity_, left));
    const double seconds = next == 0 || next < left - time_epsilon ? next : left;
    if (seconds > time_epsilon && part < max_integrated_parts &&
        tweens_.rotates_or_scales(entity_)) {
      const double substeps =
          std::min(std::ceil((seconds - time_epsilon) * substeps_per_second), max_substeps);
      const double half = seconds / substeps / 2;
      for (int i = 0; i < static_cast<int>(substeps); ++i) {
        const double begin = dt_ - age_;
        advance_tweens_and_follower(half);
        animation_.advance_early(entity_, begin, 2 * half);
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

void Pacer::advance_skeleton(double seconds) {
  animation_.advance_early(entity_, dt_ - age_, seconds);
}

void Pacer::advance_tweens_and_follower(double seconds) {
  age_ = std::max(age_ - seconds, 0.0);
  tweens_.advance_entity(entity_, seconds, age_);
  followers_.advance_entity(entity_, seconds, age_);
}

void PacingSystem::claim(double dt) {
  const AnimationSystem& animation = WorldCore::of(world_).system<AnimationSystem>();
  const Pool<RunningTween>& singles = world_.pool<RunningTween>();
  const Pool<TweenGroup>& groups = world_.pool<TweenGroup>();
  const Pool<Follower>& followers = world_.pool<Follower>();
  const auto claim_among = [&](std::span<const Entity> entities) {
    for (const Entity entity : entities) {
      const Follower* follower = followers.find(entity);
      const TweenGroup* group = groups.find(entity);
      const bool driven = follower != nullptr || singles.find(entity) != nullptr ||
                          (group != nullptr && !group->tweens.empty());
      if (!driven || !animation.applies_root_motion(entity) || world_.has<Paced>(entity)) continue;
      world_.add<Paced>(entity);
      claims_.push_back({entity, follower != nullptr && follower->course.homes()});
    }
  };
  // Search the shorter list, so that neither a crowd nor a swarm of tweens pays for the other.
  if (animation.entities().size() <= singles.size() + groups.size() + followers.size()) {
    claim_among(animation.entities());
  } else {
    for (const auto each : {singles.entities(), groups.entities(), followers.entities()}) {
      claim_among(each);
    }
  }
  for (const Claim& each : claims_) {
    if (!each.homes) Pacer(world_, each.entity, dt).advance_to(0);
  }
}

void PacingSystem::update(double dt) {
  for (const Claim& each : claims_) {
    if (each.homes) Pacer(world_, each.entity, dt).advance_to(0);
    world_.remove<Paced>(each.entity);
  }
  claims_.clear();
}

}  // namespace animkiln::detail
