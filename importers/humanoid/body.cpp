#include "importers/humanoid/body.h"

#include <algorithm>
#include <cmath>

namespace animkiln::importers::humanoid {
namespace {

/// How many bodies are searched for a head.
constexpr std::size_t finalists = 16;
constexpr double headless_score = -6;

/// The joint above both legs and arms, or its parent where thighs hang from the spine.
int find_hips(const Skeleton& skeleton, const LimbPair& legs, const LimbPair& arms) {
  const int fork = skeleton.common_ancestor(legs.fork, arms.fork);
  if (fork < 0) return -1;
  for (int joint = fork; joint >= 0; joint = skeleton[joint].parent) {
    if (skeleton[joint].anchored && skeleton[joint].hint.parts == part::hips) return joint;
  }
  const int parent = skeleton[fork].parent;
  if (parent < 0 || (skeleton[fork].hint.parts & part::hips) != 0) return fork;
  if (skeleton[fork].hint.parts == part::spine &&
      (skeleton[fork].anchored || (skeleton[parent].hint.parts & part::hips) != 0)) {
    return parent;
  }
  const glm::dvec3 centre = midpoint(skeleton, legs);
  const bool parent_is_nearer = glm::distance(skeleton.at(parent), centre) + 0.05 * legs.length() <
                                glm::distance(skeleton.at(fork), centre);
  return parent_is_nearer && skeleton[parent].in_skin ? parent : fork;
}

std::optional<Body> join(const Skeleton& skeleton, const LimbPair& legs, const LimbPair& arms) {
  Body body{legs, arms, find_hips(skeleton, legs, arms)};
  if (!skeleton.is_above(body.hips, arms.fork) || skeleton.is_above(arms.fork, legs.fork) ||
      is_in_limb(skeleton, legs, arms.limbs[0].upper) ||
      is_in_limb(skeleton, legs, arms.limbs[1].upper)) {
    return std::nullopt;
  }
  const glm::dvec3 trunk = trunk_of(skeleton, body), up = direction(trunk);
  const glm::dvec3 hip_line = across(skeleton, legs), shoulder_line = across(skeleton, arms);
  const double leg = legs.length(), arm_ratio = arms.length() / leg;
  const double hips_away = glm::distance(skeleton.at(body.hips), midpoint(skeleton, legs)) / leg;
  body.score =
      legs.score + arms.score - penalty(1 + glm::dot(pointing(skeleton, legs), up), 0.3, 4) -
      penalty(glm::dot(hip_line, up), 0.3, 4) - penalty(glm::dot(shoulder_line, up), 0.3, 4) -
      penalty(glm::length(glm::cross(hip_line, shoulder_line)), 0.4, 4) -
      penalty(std::log(glm::length(trunk) / leg / 0.75), 0.8, 8) -
      penalty(std::log(arm_ratio / 0.8), 0.6, 8) - excess_penalty(hips_away - 0.6, 0.3, 4);
  return body;
}

/// Arms earn nothing by being longer than the legs, or wings would win.
double rank(const Body& body) {
  const double leg = body.legs.length();
  return body.score + size_bonus(leg) + size_bonus(std::min(body.arms.length(), leg));
}

/// Whether a joint lies on its parent, as the root of a face rig does on the head.
bool is_on_parent(const Skeleton& skeleton, const Body& body, int joint) {
  return skeleton.distance(joint, skeleton[joint].parent) < 0.025 * body.legs.length();
}

/// `height` is that of the joint above the shoulders, in trunk lengths.
double head_score(const Skeleton& skeleton, const Body& body, int joint, double height) {
  const Bone& bone = skeleton[joint];
  const Bone& parent = skeleton[bone.parent];
  double score = 2 * suitability(bone, part::head) - penalty(height - 0.27, 0.2, 3) -
                 excess_penalty(-height, 0.1, 4);
  if (bone.hint.side) score -= 4;
  if (parent.hint.parts == part::head && !parent.hint.is_auxiliary()) score -= 3;
  // Eyes, a jaw and hair branch from a head.
  std::size_t branches = bone.children.size();
  for (const int child : bone.children) {
    if (is_on_parent(skeleton, body, child)) branches += skeleton[child].children.size();
  }
  if (branches > 1) score += std::min(3.5, 0.5 + std::log2(branches));
  if (bone.parent == body.arms.fork) return score;
  if (bone.hint.parts == 0 && is_on_parent(skeleton, body, joint)) score -= 2;
  // What branches from a fork is likelier part of the face, though a neck may have a throat joint.
  if (parent.children.size() > 2) {
    score -= 1.5;
  } else if (parent.children.size() == 2 && branches < 3) {
    score -= 0.75;
  }
  if (!bone.children.empty()) return score;
  // A leaf is the head itself or only its top. The feet tell whether the rig marks its tips.
  const int below_foot = skeleton[body.legs.limbs[0].end].levels_below;
  if (below_foot != 1) return score + (below_foot == 0 ? 1 : -1.5);
  const double neck = parent.parent < 0 ? 0 : skeleton.distance(bone.parent, parent.parent);
  return skeleton.distance(joint, bone.parent) > 0.9 * neck && height > 0.4 ? score - 1.5 : score;
}

void add_head(const Skeleton& skeleton, Body& body) {
  const glm::dvec3 trunk = trunk_of(skeleton, body), up = direction(trunk);
  const glm::dvec3 shoulders = midpoint(skeleton, body.arms), side = across(skeleton, body.arms);
  const double length = glm::length(trunk);
  // The arms may hang from a yoke beside the neck.
  const int fork = body.arms.fork, above_fork = skeleton[fork].parent;
  const int top = skeleton.is_above(body.hips, above_fork) ? above_fork : fork;
  double best = headless_score;
  for (int joint = top + 1; joint <= skeleton[top].last_descendant; ++joint) {
    if (skeleton[joint].parent < 0 || joint == fork) continue;
    const glm::dvec3 offset = (skeleton.at(joint) - shoulders) / length;
    const double score = head_score(skeleton, body, joint, glm::dot(offset, up)) -
                         penalty(glm::dot(offset, side), 0.1, 4) -
                         excess_penalty(glm::length(glm::cross(offset, up)) - 0.1, 0.15, 2) -
                         (skeleton.is_above(fork, joint) ? 0 : 1.5);
    if (!(score > best) || is_in_limb(skeleton, body.arms, joint) ||
        is_in_limb(skeleton, body.legs, joint)) {
      continue;
    }
    best = score;
    body.head = joint;
  }
  body.score += best / 2;
  if (body.head < 0) return;
  // Wings start behind the line of the spine.
  const glm::dvec3 base = midpoint(skeleton, body.legs);
  const glm::dvec3 spine = direction(skeleton.at(body.head) - base);
  body.score -= penalty(glm::length(glm::cross(shoulders - base, spine)) / length, 0.15, 2);
}

}  // namespace

glm::dvec3 pointing(const Skeleton& skeleton, const LimbChain& limb) {
  return direction(skeleton.at(limb.end) - skeleton.at(limb.upper));
}

glm::dvec3 pointing(const Skeleton& skeleton, const LimbPair& pair) {
  return direction(pointing(skeleton, pair.limbs[0]) + pointing(skeleton, pair.limbs[1]));
}

glm::dvec3 trunk_of(const Skeleton& skeleton, const Body& body) {
  return midpoint(skeleton, body.arms) - midpoint(skeleton, body.legs);
}

bool is_in_limb(const Skeleton& skeleton, const LimbPair& pair, int joint) {
  return std::ranges::any_of(pair.limbs, [&](const LimbChain& limb) {
    const int top = skeleton.common_ancestor(limb.upper, joint);
    return skeleton.is_above(pair.fork, top);
  });
}

glm::dvec3 midpoint(const Skeleton& skeleton, const LimbPair& pair) {
  return (skeleton.at(pair.limbs[0].upper) + skeleton.at(pair.limbs[1].upper)) / 2.0;
}

glm::dvec3 across(const Skeleton& skeleton, const LimbPair& pair) {
  const glm::dvec3 line = skeleton.at(pair.limbs[0].upper) - skeleton.at(pair.limbs[1].upper);
  if (glm::length(line) > 0.01 * pair.length()) return direction(line);
  return direction(skeleton.at(pair.limbs[0].lower) - skeleton.at(pair.limbs[1].lower));
}

std::optional<Body> find_body(const Skeleton& skeleton) {
  const std::vector<LimbPair> all_legs = find_limb_pairs(skeleton, LimbKind::leg);
  if (all_legs.empty()) return std::nullopt;
  std::vector<Body> bodies;
  for (const LimbPair& arms : find_limb_pairs(skeleton, LimbKind::arm)) {
    for (const LimbPair& legs : all_legs) {
      const std::optional<Body> body = join(skeleton, legs, arms);
      if (body && std::isfinite(rank(*body))) bodies.push_back(*body);
    }
  }
  if (bodies.empty()) return std::nullopt;
  std::ranges::stable_sort(bodies, std::ranges::greater(), rank);
  bodies.resize(std::min(bodies.size(), finalists));
  for (Body& body : bodies) add_head(skeleton, body);
  return *std::ranges::max_element(bodies, {}, rank);
}

}  // namespace animkiln::importers::humanoid
