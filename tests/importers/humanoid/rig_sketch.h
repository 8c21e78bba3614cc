#pragma once

#include <map>
#include <string>
#include <vector>

#include "importers/source/model.h"

namespace animkiln::test {

struct SketchJoint {
  std::string name;     ///< With an `@` for the side marker, it is made on both sides.
  glm::dvec3 position;  ///< In model space; on the left, which is +X, if it has a side.
  std::string role;     ///< Without its side: "hips", "UpperArm".
};

/// How a sketch is turned into a model.
struct Variation {
  bool nameless = false;  ///< Calls the joints joint0 to jointN.
  bool turned = false;    ///< Z up, facing -X, in centimetres, with siblings in reverse order.
  bool posed = false;     ///< Rests in mid-stride with its arms lowered.
  bool skinned = true;
};

struct SketchedRig {
  source::Model model;
  std::map<std::string, std::string> roles;  ///< The right answer, as joint names.
};

/// Describes a rig that stands in a T-pose and faces +Z, with the role that each joint should get.
class RigSketch {
 public:
  explicit RigSketch(std::string left = "L", std::string right = "R")
      : markers_{std::move(left), std::move(right)} {}

  /// Adds joints, each below the one before. An empty `parent` starts a root.
  RigSketch& chain(std::string parent, const std::vector<SketchJoint>& joints);
  /// Adds `count` joints in a line, with their numbers from 1 in place of the `#` in `name`.
  RigSketch& strand(const std::string& parent, const std::string& name, int count,
                    const glm::dvec3& start, const glm::dvec3& step);

  SketchedRig build(const Variation& variation = {}) const;

 private:
  struct Node {
    SketchJoint joint;
    std::string parent;
  };

  std::string markers_[2];
  std::vector<Node> nodes_;
};

}  // namespace animkiln::test
