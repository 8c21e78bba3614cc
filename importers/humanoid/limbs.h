#pragma once

#include <array>
#include <vector>

#include "importers/humanoid/skeleton.h"

namespace animkiln::importers::humanoid {

enum class LimbKind { leg, arm };

/// Three joints that may be a leg or an arm. Twist joints may lie between them.
struct LimbChain {
  int upper = -1, lower = -1, end = -1;
  double length = 0;
  double score = 0;  ///< About 0 for a plain limb without names; higher is likelier.
};

/// Two limbs that may mirror each other, in no particular order.
struct LimbPair {
  std::array<LimbChain, 2> limbs;
  int fork = -1;  ///< The lowest joint above both.
  double score = 0;

  double length() const { return (limbs[0].length + limbs[1].length) / 2; }
};

/// What size adds to a score, since a finger or a lock of hair is a small copy of a limb. It
/// depends on the unit, so it only compares candidates.
double size_bonus(double length);

/// The likeliest pairs, best first. Takes time in proportion to the number of joints.
std::vector<LimbPair> find_limb_pairs(const Skeleton& skeleton, LimbKind kind);

}  // namespace animkiln::importers::humanoid
