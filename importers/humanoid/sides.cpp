#include "importers/humanoid/sides.h"

#include <utility>

#include "importers/humanoid/fingers.h"

namespace animkiln::importers::humanoid {
namespace {

/// Positive if names and anchors call the pair's first limb left, and negative if right.
int stated_side(const Skeleton& skeleton, const LimbPair& pair) {
  int votes = 0;
  for (const int which : {0, 1}) {
    const LimbChain& limb = pair.limbs[which];
    for (const int joint : {limb.upper, limb.lower, limb.end}) {
      const Bone& bone = skeleton[joint];
      if (!bone.hint.side) continue;
      const int weight = bone.anchored ? 10 : 1;
      votes += (bone.hint.side == source::Side::left) == (which == 0) ? weight : -weight;
    }
  }
  return votes;
}

/// How far the middle joint is from the straight limb, in limb lengths.
glm::dvec3 bend(const Skeleton& skeleton, const LimbChain& limb) {
  const glm::dvec3 line = direction(skeleton.at(limb.end) - skeleton.at(limb.upper));
  const glm::dvec3 offset = skeleton.at(limb.lower) - skeleton.at(limb.upper);
  return (offset - line * glm::dot(offset, line)) / limb.length;
}

/// Toes, knees and thumbs point forward, and elbows back. With none of these, it is +Z.
glm::dvec3 facing(const Skeleton& skeleton, const Body& body) {
  glm::dvec3 forward(0, 0, 0.01);
  for (const LimbChain& leg : body.legs.limbs) {
    forward += 4.0 * bend(skeleton, leg);
    forward += direction(skeleton.at(skeleton.tip(leg.end)) - skeleton.at(leg.end));
  }
  for (const LimbChain& arm : body.arms.limbs) {
    forward -= 2.0 * bend(skeleton, arm);
    const std::vector<int> thumb = find_fingers(skeleton, arm.lower, arm.end, {})[0];
    if (!thumb.empty()) {
      forward += 0.3 * direction(skeleton.at(thumb.back()) - skeleton.at(arm.end));
    }
  }
  return forward;
}

}  // namespace

void order_sides(const Skeleton& skeleton, Body& body) {
  const int legs = stated_side(skeleton, body.legs), arms = stated_side(skeleton, body.arms);
  const glm::dvec3 hip_line = across(skeleton, body.legs);
  const glm::dvec3 shoulder_line = across(skeleton, body.arms);
  glm::dvec3 left =
      hip_line * static_cast<double>(legs) + shoulder_line * static_cast<double>(arms);
  if (legs == 0 && arms == 0) {
    const glm::dvec3 up = midpoint(skeleton, body.arms) - midpoint(skeleton, body.legs);
    left = glm::cross(up, facing(skeleton, body));
  }
  if (legs != 0 ? legs < 0 : glm::dot(hip_line, left) < 0) {
    std::swap(body.legs.limbs[0], body.legs.limbs[1]);
  }
  if (arms != 0 ? arms < 0 : glm::dot(shoulder_line, left) < 0) {
    std::swap(body.arms.limbs[0], body.arms.limbs[1]);
  }
}

}  // namespace animkiln::importers::humanoid
