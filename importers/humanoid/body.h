#pragma once

#include <optional>

#include "importers/humanoid/limbs.h"

namespace animkiln::importers::humanoid {

/// Two legs and two arms on one trunk.
struct Body {
  LimbPair legs, arms;
  int hips = -1;
  int head = -1;  ///< -1 if nothing above the arms may be one.
  double score = 0;
};

/// The likeliest body in the skeleton's pose, however unlike a human's it is.
std::optional<Body> find_body(const Skeleton& skeleton);

/// Whether the legs continue the line of the trunk, as no fox's or spider's do.
bool stands_upright(const Skeleton& skeleton, const Body& body);
/// Whether the arms are forelegs, which reach the ground with the legs.
bool stands_on_all_fours(const Skeleton& skeleton, const Body& body);

/// The point midway between the upper joints of a pair.
glm::dvec3 middle(const Skeleton& skeleton, const LimbPair& pair);
/// The direction from the second limb's upper joint to the first's.
glm::dvec3 across(const Skeleton& skeleton, const LimbPair& pair);

}  // namespace animkiln::importers::humanoid
