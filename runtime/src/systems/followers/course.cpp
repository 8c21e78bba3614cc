#include "runtime/src/systems/followers/course.h"

#include <animkiln/hierarchy.h>
#include <animkiln/trails.h>

#include "runtime/src/ecs/world_core.h"
#include "runtime/src/systems/particles/particle_system.h"
#include "runtime/src/systems/scenes/scene_system.h"

namespace animkiln::detail {

bool rides_on(const World& world, Entity rider, Entity carrier) {
  for (Entity entity = rider; entity; entity = parent_of(world, entity)) {
    if (entity == carrier) return true;
  }
  return false;
}

Landmark Landmark::of(const World& world, Entity entity) {
  Landmark landmark{.entity = entity};
  landmark.refresh(world);
  return landmark;
}

void Landmark::refresh(const World& world) {
  if (!world.alive(entity)) return;
  known = 1;
  const Vec3 seen = world_matrix(world, entity).position();
  if (is_finite(seen)) position = seen;
}

void Course::set_out(const World& world, Entity follower) {
  refresh(world);
  if (target.known != 0 && source.known == 0) source = Landmark::of(world, follower);
  // To steer by something that it carries, a follower would chase itself for ever.
  for (Landmark* landmark : {&source, &target}) {
    if (rides_on(world, landmark->entity, follower)) landmark->entity = {};
  }
  under_way = 1;
}

void Course::refresh(const World& world) {
  source.refresh(world);
  target.refresh(world);
  if (target.known == 0 && world.alive(source.entity)) {
    ahead = normalize(world_matrix(world, source.entity).column(2), ahead);
  }
}

Flight Course::flight(const Spline& spline) const {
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

void note_jump(World& world, Entity entity, const Transform& before, double age) {
  constexpr float slack = 1e-3F;
  const Transform& now = world.get<Transform>(entity);
  const bool moved = !approximately(now.position, before.position, slack);
  if (!moved && approximately(now.rotation, before.rotation, slack)) return;
  const auto set_out = [&](Entity each) {
    WorldCore::of(world).system<ParticleSystem>().set_out(each, age);
    if (moved) teleport_trail(world, each);
  };
  set_out(entity);
  WorldCore::of(world).system<SceneSystem>().for_each_rider(entity, set_out);
}

std::vector<Vec3> course_points(const World& world, Entity entity, const Flight& flight) {
  std::vector<Vec3> points = FlightSolver().control_points(flight);
  if (flight.ends) return points;
  const Matrix to_world = parent_matrix(world, entity);
  for (Vec3& point : points) point = transform_point(to_world, point);
  return points;
}

}  // namespace animkiln::detail
