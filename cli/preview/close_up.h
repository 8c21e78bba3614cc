#pragma once

#include <animkiln/mesh.h>
#include <animkiln/world.h>

#include <span>

#include "samples/viewer/stage/camera.h"

namespace animkiln::preview {

/// A ball that moves with a joint, and holds what that joint and those below it carry.
class CloseUp {
 public:
  /// Goes by the character's pose now.
  CloseUp(World& world, Entity character, std::size_t joint, std::span<const Mesh> meshes);

  /// Where a camera that looks as `lens` does must stand for the ball to fill its picture.
  Vec3 eye(const World& world, Entity character, const Camera& lens) const;

 private:
  std::size_t joint_;
  Vec3 center_;  ///< In the joint's space.
  float radius_ = 0;
};

}  // namespace animkiln::preview
