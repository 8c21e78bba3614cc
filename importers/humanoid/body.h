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

/// From between the hip joints to between the shoulder joints.
glm::dvec3 trunk_of(const Skeleton& skeleton, const Body& body);
/// The direction from a limb's upper joint to its end.
glm::dvec3 pointing(const Skeleton& skeleton, const LimbChain& limb);
/// The mean of both limbs' directions, which a stride cancels out of.
glm::dvec3 pointing(const Skeleton& skeleton, const LimbPair& pair);
/// Whether a joint is in the branch of either limb.
bool is_in_limb(const Skeleton& skeleton, const LimbPair& pair, int joint);

/// The point midway between the upper joints of a pair.
glm::dvec3 midpoint(const Skeleton& skeleton, const LimbPair& pair);
/// The direction from the second limb's upper joint to the first's.
glm::dvec3 across(const Skeleton& skeleton, const LimbPair& pair);

}  // namespace animkiln::importers::humanoid
