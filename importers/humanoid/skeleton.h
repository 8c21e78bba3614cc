#pragma once

#include <vector>

#include "importers/humanoid/name_hints.h"
#include "importers/source/humanoid.h"
#include "importers/source/model.h"

namespace animkiln::importers::humanoid {

struct Bone {
  int parent = -1;  ///< Helpers are passed over, and have no parent or children themselves.
  std::vector<int> children;
  int last_descendant = 0;
  int levels_below = 0;  ///< 0 for a leaf.

  NameHint hint;
  bool anchored = false;   ///< Its role is known, and `hint` states that role.
  bool in_skin = true;     ///< True of every joint if the model has no skin.
  bool moves_mesh = true;  ///< It or a descendant has vertices; true of all if none has.

  glm::dvec3 position{0};
  double reach = 0;  ///< The length of the longest chain of body joints below it.
};

/// A model's joints in one pose, with all that detection knows about each. Indices are the model's.
class Skeleton {
 public:
  Skeleton(const source::Model& model, const source::Humanoid& anchors);

  /// Takes a model-space position for each joint.
  void set_pose(const std::vector<glm::dvec3>& positions);

  int size() const { return static_cast<int>(bones_.size()); }
  const Bone& operator[](int joint) const { return bones_[joint]; }
  const glm::dvec3& at(int joint) const { return bones_[joint].position; }
  double distance(int a, int b) const { return glm::distance(at(a), at(b)); }

  bool is_above(int ancestor, int joint) const {
    return ancestor >= 0 && ancestor < joint && joint <= bones_[ancestor].last_descendant;
  }
  /// The lowest joint that is, or is above, each of the two; -1 if there is none.
  int common_ancestor(int a, int b) const;
  /// The joints between an ancestor and a joint, from the top; neither is included.
  std::vector<int> between(int ancestor, int joint) const;
  /// The child that leads farthest, among those that may be part of the body; -1 if there is none.
  int main_child(int joint) const;
  /// Where following main children from a joint ends.
  int tip(int joint) const;

 private:
  std::vector<Bone> bones_;
};

/// The unit vector, or zero for zero.
inline glm::dvec3 direction(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return length > 0 ? vector / length : vector;
}

/// What a measure costs a candidate's score: 1 when it is off by `tolerance`, and at most `limit`.
inline double penalty(double error, double tolerance, double limit) {
  const double ratio = error / tolerance;
  return ratio * ratio < limit ? ratio * ratio : limit;
}

/// The same for a measure that is free up to a bound; `excess` is how far it is beyond.
inline double excess_penalty(double excess, double tolerance, double limit) {
  return excess <= 0 ? 0 : penalty(excess, tolerance, limit);
}

/// How well all but its position suits a joint to be `part`: its name, its anchor and its skin.
double suitability(const Bone& bone, Parts part);

}  // namespace animkiln::importers::humanoid
