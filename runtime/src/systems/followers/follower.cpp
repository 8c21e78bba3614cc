#include <animkiln/follower.h>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/scene/checks.h"
#include "runtime/src/systems/followers/follower_system.h"

namespace animkiln {

using detail::Follower;

Result<> follow(World& world, Entity entity, const Spline& spline, const FollowOptions& options) {
  if (!world.alive(entity)) return spline.error("cannot be followed by a stale entity");
  for (const Entity named : {options.source, options.target}) {
    if (named && !world.alive(named)) return spline.error("has a stale source or target");
  }
  if (const Result<> checked = detail::check_follow(options); !checked) {
    return spline.error(checked.error().message);
  }

  auto& followers = detail::use_system<detail::FollowerSystem>(world);
  followers.start(entity, detail::WorldCore::of(world).assets.intern(spline), options,
                  {.source = detail::HomingTarget::of(world, options.source),
                   .target = detail::HomingTarget::of(world, options.target),
                   .seed = options.seed ? *options.seed : followers.next_seed()});
  return {};
}

void stop_following(World& world, Entity entity) {
  if (detail::expect_alive(world, entity, "stop_following")) world.remove<Follower>(entity);
}

std::optional<float> follow_progress(const World& world, Entity entity) {
  const auto* follower = world.find<Follower>(entity);
  return follower != nullptr ? std::optional(follower->progress()) : std::nullopt;
}

std::vector<Vec3> followed_points(const World& world, Entity entity) {
  const auto* follower = world.find<Follower>(entity);
  if (follower == nullptr || follower->homing.started == 0) return {};
  const Spline& spline = *detail::WorldCore::of(world).assets.get<Spline>(follower->spline);
  return flight_points(world, entity, follower->homing.flight(spline));
}

}  // namespace animkiln
