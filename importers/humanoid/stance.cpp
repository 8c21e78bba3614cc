#include "importers/humanoid/stance.h"

#include <cmath>

namespace animkiln::importers::humanoid {
namespace {

/// Counts the chains other than the body's limbs that reach far out to a side of the trunk.
int count_spare_limbs(const Skeleton& skeleton, const Body& body) {
  const glm::dvec3 side = across(skeleton, body.legs);
  int count = 0;
  for (int joint = body.hips + 1; joint <= skeleton[body.hips].last_descendant; ++joint) {
    const Bone& bone = skeleton[joint];
    if (bone.levels_below < 2 || bone.hint.is_auxiliary() || skeleton.is_above(joint, body.head) ||
        joint == body.head || joint == body.legs.fork || joint == body.arms.fork ||
        skeleton.is_above(joint, body.legs.fork) || skeleton.is_above(joint, body.arms.fork)) {
      continue;
    }
    if (!is_in_limb(skeleton, body.legs, joint) && !is_in_limb(skeleton, body.arms, joint)) {
      const glm::dvec3 span = skeleton.at(skeleton.tip(joint)) - bone.position;
      count += std::abs(glm::dot(span, side)) > 0.45 * body.legs.length();
    }
    joint = bone.last_descendant;
  }
  return count;
}

}  // namespace

bool stands_upright(const Skeleton& skeleton, const Body& body) {
  const glm::dvec3 up = direction(trunk_of(skeleton, body));
  const glm::dvec3 apart =
      pointing(skeleton, body.legs.limbs[0]) - pointing(skeleton, body.legs.limbs[1]);
  const double splay = std::asin(glm::dot(apart, across(skeleton, body.legs)) / 2);
  const double stoop = glm::dot(pointing(skeleton, body.legs), -up);
  if (!(splay < glm::radians(35.0)) || stoop < std::cos(glm::radians(60.0)) ||
      stands_on_all_fours(skeleton, body)) {
    return false;
  }
  if ((skeleton[body.arms.limbs[0].end].hint.parts & part::hand) != 0) return true;
  // One spare pair may be wings, but not beside legs that sprawl like an insect's.
  return count_spare_limbs(skeleton, body) < (splay > glm::radians(25.0) ? 2 : 4);
}

bool stands_on_all_fours(const Skeleton& skeleton, const Body& body) {
  const glm::dvec3 down = pointing(skeleton, body.arms);
  const glm::dvec3 trunk = trunk_of(skeleton, body);
  const glm::dvec3 foot_to_hand =
      skeleton.at(body.arms.limbs[0].end) - skeleton.at(body.legs.limbs[0].end);
  return glm::dot(pointing(skeleton, body.legs), down) > 0.7 &&
         std::abs(glm::dot(direction(trunk), down)) < 0.6 &&
         std::abs(glm::dot(foot_to_hand, down)) < 0.5 * body.legs.length();
}

}  // namespace animkiln::importers::humanoid
