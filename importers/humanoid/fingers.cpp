#include "importers/humanoid/fingers.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace animkiln::importers::humanoid {
namespace {

/// Joints from the palm to a fingertip.
using Chain = std::vector<int>;

/// How far below the hand fingers may still branch: from a palm, then from a metacarpal.
constexpr int palm_levels = 2;
constexpr std::size_t max_chains = 16, max_chain_joints = 8;

bool is_named_finger(const Bone& bone) { return (bone.hint.parts & part::finger) != 0; }

/// The children that fingers may run through. Leaves beside longer chains are correctives.
std::vector<int> finger_children(const Skeleton& skeleton, int joint) {
  std::vector<int> children;
  int deepest = 0;
  for (const int child : skeleton[joint].children) {
    const Bone& bone = skeleton[child];
    if (bone.hint.accessory || bone.hint.control || bone.hint.twist) continue;
    children.push_back(child);
    deepest = std::max(deepest, bone.levels_below);
  }
  std::erase_if(children, [&](int child) {
    const Bone& bone = skeleton[child];
    if (is_named_finger(bone) && !is_named_finger(skeleton[joint])) return false;
    return bone.levels_below < std::min(deepest, 2);
  });
  return children;
}

Chain follow(const Skeleton& skeleton, int joint) {
  Chain chain = {joint};
  while (chain.size() < max_chain_joints) {
    const std::vector<int> children = finger_children(skeleton, chain.back());
    if (children.empty()) break;
    chain.push_back(*std::ranges::max_element(children, {}, [&](int child) {
      return std::pair(skeleton[child].levels_below, skeleton.distance(chain.back(), child));
    }));
  }
  const Bone& last = skeleton[chain.back()];
  if (chain.size() > 1 && (last.hint.end || (!last.in_skin && skeleton[joint].in_skin)))
    chain.pop_back();
  return chain;
}

void collect(const Skeleton& skeleton, int palm, int level, std::vector<Chain>& chains) {
  for (const int child : finger_children(skeleton, palm)) {
    const std::vector<int> below = finger_children(skeleton, child);
    const auto is_long = [&](int joint) { return skeleton[joint].levels_below > 0; };
    const bool is_palm =
        std::ranges::count_if(below, is_long) > 1 || skeleton[child].hint.parts == part::hand;
    if (level < palm_levels && is_palm) {
      collect(skeleton, child, level + 1, chains);
    } else if (chains.size() < max_chains) {
      chains.push_back(follow(skeleton, child));
    }
  }
}

/// Which finger the names of a chain state, from 0 for the thumb; or -1.
int named_finger(const Skeleton& skeleton, const Chain& chain) {
  for (const int joint : chain) {
    const Parts parts = skeleton[joint].hint.parts & part::finger;
    if (std::has_single_bit(parts)) return std::countr_zero(parts / part::thumb);
  }
  return -1;
}

/// Where a finger other than the thumb starts: after its metacarpal, if it has one.
std::size_t knuckle(const Skeleton& skeleton, int hand, const Chain& chain) {
  if (chain.size() < 2) return 0;
  if ((skeleton[chain[0]].hint.parts & part::metacarpal) != 0) return 1;
  const double from_wrist = skeleton.distance(hand, chain[0]);
  const double first = skeleton.distance(chain[0], chain[1]);
  if (chain.size() < 4) return from_wrist < 0.25 * first;
  // Four joints are a metacarpal and three phalanges, or three and a tip. A metacarpal starts near
  // the wrist, and phalanges get shorter outward.
  return chain.size() > 4 || from_wrist < first ||
         (from_wrist < 2 * first && first < skeleton.distance(chain[1], chain[2]));
}

/// The thumb starts nearest to the wrist, and points away from the others. -1 if none stands out.
int thumb_by_shape(const Skeleton& skeleton, int hand, const std::vector<Chain>& chains) {
  if (chains.size() < 2) return -1;
  const auto base = [&](const Chain& chain) {
    return skeleton.at(chain[knuckle(skeleton, hand, chain)]) - skeleton.at(hand);
  };
  const auto heading = [&](const Chain& chain) {
    return direction(skeleton.at(chain[chain.size() > 1]) - skeleton.at(hand));
  };
  int thumb = -1;
  double best = 0.45;
  for (std::size_t i = 0; i < chains.size(); ++i) {
    glm::dvec3 others(0);
    for (std::size_t j = 0; j < chains.size(); ++j) {
      if (j != i) others += base(chains[j]) / static_cast<double>(chains.size() - 1);
    }
    const double along = glm::dot(base(chains[i]), others) / glm::dot(others, others);
    const double score = 1 - along + glm::distance(heading(chains[i]), direction(others));
    if (!(score > best)) continue;
    best = score;
    thumb = static_cast<int>(i);
  }
  return thumb;
}

Chain bones_of(const Skeleton& skeleton, int hand, Chain chain, bool is_thumb) {
  const std::size_t first = is_thumb ? chain.size() > 4 : knuckle(skeleton, hand, chain);
  chain.erase(chain.begin(), chain.begin() + static_cast<std::ptrdiff_t>(first));

  chain.resize(std::min<std::size_t>(chain.size(), 3));
  return chain;
}

/// Sorts chains along the row of knuckles, from the end that `toward_index` points to.
void sort_across_palm(const Skeleton& skeleton, int hand, const glm::dvec3& toward_index,
                      std::vector<Chain>& chains) {
  const auto base = [&](const Chain& chain) {
    return skeleton.at(chain[knuckle(skeleton, hand, chain)]);
  };
  glm::dvec3 row(0);
  for (const Chain& a : chains) {
    for (const Chain& b : chains) {
      if (glm::distance(base(a), base(b)) > glm::length(row)) row = base(a) - base(b);
    }
  }
  if (glm::dot(row, toward_index) > 0) row = -row;
  std::ranges::stable_sort(chains, {}, [&](const Chain& c) { return glm::dot(base(c), row); });
}

}  // namespace

Fingers find_fingers(const Skeleton& skeleton, int lower_arm, int hand, const glm::dvec3& forward) {
  std::vector<Chain> chains;
  collect(skeleton, hand, 0, chains);
  // A lone chain or joint without a finger's name is a socket, and a long one is a weapon.
  const bool alone = chains.size() == 1;
  std::erase_if(chains, [&](const Chain& chain) {
    const auto is_named = [&](int joint) { return is_named_finger(skeleton[joint]); };
    if (skeleton[chain[0]].hint.end) return true;
    return std::ranges::none_of(chain, is_named) &&
           (alone || chain.size() == 1 ||
            skeleton.distance(hand, chain.back()) > 2 * skeleton.distance(lower_arm, hand));
  });

  Fingers fingers;
  const auto is_thumb = [&](const Chain& chain) { return named_finger(skeleton, chain) == 0; };
  if (std::ranges::none_of(chains, is_thumb)) {
    const int thumb = thumb_by_shape(skeleton, hand, chains);
    if (thumb >= 0 && named_finger(skeleton, chains[thumb]) < 0) {
      fingers[0] = chains[thumb];
      chains.erase(chains.begin() + thumb);
    }
  }
  std::vector<Chain> unnamed;
  for (const Chain& chain : chains) {
    const int finger = named_finger(skeleton, chain);
    if (finger < 0) {
      unnamed.push_back(chain);
    } else if (chain.size() > fingers[finger].size()) {
      fingers[finger] = chain;
    }
  }

  std::ranges::stable_sort(unnamed, std::ranges::greater(), &Chain::size);
  const auto free = std::count(fingers.begin() + 1, fingers.end(), Chain());
  unnamed.resize(std::min(unnamed.size(), static_cast<std::size_t>(free)));
  glm::dvec3 toward_index = forward;
  if (!fingers[0].empty() && !unnamed.empty()) {
    glm::dvec3 knuckles(0);
    for (const Chain& chain : unnamed) {
      knuckles += skeleton.at(chain[knuckle(skeleton, hand, chain)]) - skeleton.at(hand);
    }
    const glm::dvec3 axis = direction(knuckles);
    const glm::dvec3 thumb = skeleton.at(fingers[0][fingers[0].size() > 1]) - skeleton.at(hand);
    toward_index = thumb - axis * glm::dot(thumb, axis);
  }
  sort_across_palm(skeleton, hand, toward_index, unnamed);
  for (const Chain& chain : unnamed)
    *std::find(fingers.begin() + 1, fingers.end(), Chain()) = chain;

  for (std::size_t finger = 0; finger < fingers.size(); ++finger) {
    fingers[finger] = bones_of(skeleton, hand, fingers[finger], finger == 0);
  }
  return fingers;
}

}  // namespace animkiln::importers::humanoid
