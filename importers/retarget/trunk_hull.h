#pragma once

#include <vector>

#include "importers/motion/reference_pose.h"
#include "importers/source/humanoid.h"

namespace animkiln::importers {

/// A few points on the skin of a humanoid's trunk and head. They tell when a body of other
/// proportions would roll or lie through the floor.
class TrunkHull {
 public:
  /// Without points, as for a rig that has no meshes.
  TrunkHull() = default;
  TrunkHull(const source::Model& model, const source::Humanoid& roles);

  /// The height of the lowest point, or infinity. Points that lie under `hem` in the reference
  /// pose, as those of a robe do, do not count.
  double lowest(const ReferencePose& reference, const RelativePose& pose, double hem) const;

 private:
  struct Point {
    int joint = 0;
    glm::dvec3 local;
  };
  std::vector<Point> points_;
};

}  // namespace animkiln::importers
