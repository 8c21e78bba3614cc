#pragma once

#include <animkiln/animkiln.h>

#include "tests/cli/project.h"
#include "tests/support/near.h"

namespace animkiln::test {

/// Bakes a definitions file beside the sample models.
Bundle bake_with_samples(const std::string& definitions);

/// A world with one character.
struct Performer {
  explicit Performer(const Bundle& from, const char* name = "hero", const Transform& place = {})
      : bundle(from),
        model(must(bundle.model(name))),
        entity(spawn_model(world, model, place)),
        animator(world.get<Animator>(entity)) {}

  void run(double seconds, int updates) {
    for (int i = 0; i < updates; ++i) world.update(seconds / updates);
  }
  Transform& transform() { return world.get<Transform>(entity); }
  Matrix joint(std::size_t index) const {
    return world_matrix(world, entity) * joint_matrices(world, entity)[index];
  }
  Matrix joint(const char* name) const { return joint(*model.find_joint(name)); }
  std::vector<Matrix> pose() const {
    return {joint_matrices(world, entity).begin(), joint_matrices(world, entity).end()};
  }

  Bundle bundle;
  Model model;
  World world;
  Entity entity;
  Animator animator;
};

/// How far a direction lies from a bearing about +Y, in degrees.
inline float degrees_off(Vec3 direction, float bearing) {
  return std::abs(std::remainder(degrees(std::atan2(direction.x, direction.z)) - bearing, 360.0F));
}

/// Has a copy of the performer carry on from saved state, and the performer itself from a snapshot,
/// and requires all three to agree to the bit.
void check_resumes(Performer& performer);

}  // namespace animkiln::test
