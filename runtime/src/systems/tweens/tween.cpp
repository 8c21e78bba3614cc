#include <animkiln/tween.h>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/curve/stored.h"
#include "runtime/src/ecs/world_core.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/systems/tweens/tween_system.h"

namespace animkiln {

using detail::RunningTween;
using detail::TweenGroup;

Result<TweenId> start_tween(World& world, Entity entity, const TweenDesc& tween) {
  if (!world.alive(entity))
    return Error{"cannot tween " + detail::describe(entity) + ", which does not exist"};
  if (const Result<> checked = detail::check_tween(tween); !checked) {
    return Error{"the call to tween " + detail::describe(entity) + " " + checked.error().message};
  }
  return detail::use_system<detail::TweenSystem>(world).start(entity, tween);
}

Result<TweenId> move_to(World& world, Entity entity, Vec3 to, const TweenOptions& options) {
  return start_tween(world, entity, {TweenType::move_to, to, options});
}

Result<TweenId> move_by(World& world, Entity entity, Vec3 by, const TweenOptions& options) {
  return start_tween(world, entity, {TweenType::move_by, by, options});
}

Result<TweenId> rotate_to(World& world, Entity entity, Vec3 to, const TweenOptions& options) {
  return start_tween(world, entity, {TweenType::rotate_to, to, options});
}

Result<TweenId> rotate_by(World& world, Entity entity, Vec3 by, const TweenOptions& options) {
  return start_tween(world, entity, {TweenType::rotate_by, by, options});
}

Result<TweenId> scale_to(World& world, Entity entity, Vec3 to, const TweenOptions& options) {
  return start_tween(world, entity, {TweenType::scale_to, to, options});
}

Result<TweenId> scale_by(World& world, Entity entity, Vec3 by, const TweenOptions& options) {
  return start_tween(world, entity, {TweenType::scale_by, by, options});
}

Result<TweenId> hover(World& world, Entity entity, Vec3 bottom, Vec3 top,
                      const TweenOptions& options) {
  TweenDesc tween{TweenType::hover, top, options};
  tween.options.from = bottom;
  return start_tween(world, entity, tween);
}

void stop_tween(World& world, Entity entity, TweenId tween) {
  if (!detail::expect_alive(world, entity, "stop_tween")) return;
  const RunningTween* only = world.find<RunningTween>(entity);
  if (only != nullptr && only->id == tween) world.remove<RunningTween>(entity);
  if (auto* group = world.find<TweenGroup>(entity)) {
    std::erase_if(group->tweens, [&](const RunningTween& each) { return each.id == tween; });
  }
}

void stop_tweens(World& world, Entity entity) {
  if (!detail::expect_alive(world, entity, "stop_tweens")) return;
  world.remove<RunningTween>(entity);
  if (auto* group = world.find<TweenGroup>(entity)) group->tweens.clear();
}

std::size_t tween_count(const World& world, Entity entity) {
  const auto* group = world.find<TweenGroup>(entity);
  return group != nullptr ? group->tweens.size() : world.has<RunningTween>(entity) ? 1 : 0;
}

}  // namespace animkiln
