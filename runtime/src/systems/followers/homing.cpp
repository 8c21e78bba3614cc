#include "runtime/src/systems/followers/homing.h"

#include <animkiln/hierarchy.h>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/scenes/scene_instance.h"

namespace animkiln::detail {

bool is_attached_to(const World& world, Entity child, Entity ancestor) {
  for (Entity entity = child; entity; entity = parent_of(world, entity)) {
    if (entity == ancestor) return true;
  }
  return false;
}

HomingTarget HomingTarget::of(const World& world, Entity entity) {
  HomingTarget tracked{.entity = entity};
  tracked.refresh(world);
  return tracked;
}

void HomingTarget::refresh(const World& world) {
  if (!world.alive(entity)) return;
  known = 1;
  const Vec3 seen = world_matrix(world, entity).position();
  if (is_finite(seen)) position = seen;
}

void HomingState::start(const World& world, Entity follower) {
  refresh(world);
  if (target.known != 0 && source.known == 0) source = HomingTarget::of(world, follower);
  // To steer by something that it carries, a follower would chase itself for ever.
  for (HomingTarget* tracked : {&source, &target}) {
    if (is_attached_to(world, tracked->entity, follower)) tracked->entity = {};
  }
  started = 1;
}

void HomingState::refresh(const World& world) {
  source.refresh(world);
  target.refresh(world);
  if (target.known == 0 && world.alive(source.entity)) {
    ahead = normalize(world_matrix(world, source.entity).column(2), ahead);
  }
}

Flight HomingState::flight(const Spline& spline) const {
  if (source.known == 0) return {spline, std::nullopt, seed};
  const Vec3 goal = target.known != 0 ? target.position : source.position + ahead;
  return {spline, FlightEnds{source.position, goal}, seed};
}

void move_follower(World& world, Entity entity, const Flight& flight, const Transform& place,
                   bool face) {
  Transform local = place;
  if (flight.ends && parent_of(world, entity)) {
    const Matrix to_parent = inverse(parent_matrix(world, entity));
    local.position = transform_point(to_parent, place.position);
    local.rotation = look_rotation(transform_vector(to_parent, rotate(place.rotation, {0, 0, 1})),
                                   transform_vector(to_parent, rotate(place.rotation, {0, 1, 0})));
  }
  Transform* transform = world.find<Transform>(entity);
  if (transform == nullptr || !is_finite(local)) return;
  transform->position = local.position;
  if (face) transform->rotation = local.rotation;
}

void notify_if_teleported(World& world, Entity entity, const Transform& before, double age) {
  constexpr float slack = 1e-3F;
  const Transform& now = world.get<Transform>(entity);
  const bool moved = !approximately(now.position, before.position, slack);
  if (!moved && approximately(now.rotation, before.rotation, slack)) return;
  const auto notify = [&](Entity each) {
    WorldCore::of(world).for_each_system(
        [&](System& system) { system.on_teleport(each, age, moved); });
  };
  notify(entity);
  for_each_scene_attachment(world, entity, notify);
}

std::vector<Vec3> flight_points(const World& world, Entity entity, const Flight& flight) {
  std::vector<Vec3> points = FlightSolver().control_points(flight);
  if (flight.ends) return points;
  const Matrix to_world = parent_matrix(world, entity);
  for (Vec3& point : points) point = transform_point(to_world, point);
  return points;
}

}  // namespace animkiln::detail
