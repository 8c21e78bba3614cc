#include "importers/humanoid/limbs.h"

#include <algorithm>
#include <cmath>

namespace animkiln::importers::humanoid {
namespace {

/// The most levels from one of a limb's joints to the next, and from the trunk to the first.
constexpr int max_levels = 5;
constexpr std::size_t chains_per_branch = 4, chains_per_fork = 32, pairs_per_fork = 12,
                      pairs_in_all = 64;

/// A candidate and what it is ranked by.
template <class Candidate>
struct Ranked {
  Candidate candidate;
  double rank = 0;
};

/// Keeps the `count` best in order. The earlier wins a tie.
template <class Candidate>
void keep_best(std::vector<Ranked<Candidate>>& best, const Ranked<Candidate>& next,
               std::size_t count) {
  if (best.size() == count && next.rank <= best.back().rank) return;
  const auto is_worse = [&](const Ranked<Candidate>& kept) { return kept.rank < next.rank; };
  best.insert(std::ranges::find_if(best, is_worse), next);
  if (best.size() > count) best.pop_back();
}

/// The cost of taking the joints between `top` and `bottom` for twist joints, which lie on the
/// bone in every pose, and as a rule divide it evenly.
double cost_of_passing(const Skeleton& skeleton, int top, int bottom, int levels) {
  const glm::dvec3 bone = skeleton.at(bottom) - skeleton.at(top);
  const double length = glm::length(bone);
  double cost = 0;
  int level = levels - 1;
  for (int joint = skeleton[bottom].parent; joint != top; joint = skeleton[joint].parent, --level) {
    const NameHint& hint = skeleton[joint].hint;
    const glm::dvec3 offset = (skeleton.at(joint) - skeleton.at(top)) / length;
    const double along = glm::dot(offset, bone) / length;
    const double aside = glm::length(offset - bone * (along / length));
    if (skeleton[joint].anchored) cost += 50;
    if (hint.twist) continue;
    cost += penalty(aside, 0.04, 4);
    if (hint.parts != 0 && hint.parts == skeleton[top].hint.parts) {
      cost += 0.2;
    } else if ((hint.parts & (part::hand | part::foot)) != 0 && !hint.control && along > 0.65) {
      cost += 6;  // Of a wrist and a hand, the first has the role.
    } else if (along < 0.03 || along > 0.97) {
      cost += 0.3;
    } else {
      cost += (hint.parts != 0 ? 1.5 : 0.4) + penalty(along - 1.0 * level / levels, 0.15, 1.5);
    }
  }
  return cost;
}

double hand_score(const Skeleton& skeleton, int joint) {
  const auto is_finger = [&](int child) {
    return skeleton[child].levels_below >= 2 && !skeleton[child].hint.is_auxiliary();
  };
  const auto count = std::ranges::count_if(skeleton[joint].children, is_finger);
  if (count >= 3) return 2.5;
  return count == 2 ? 1 : 0;
}

/// A foot points away from the line of the shin.
double foot_score(const Skeleton& skeleton, int knee, int ankle) {
  const int toes = skeleton.main_child(ankle);
  if (toes < 0) return 0;
  const double bend = glm::length(glm::cross(direction(skeleton.at(ankle) - skeleton.at(knee)),
                                             direction(skeleton.at(toes) - skeleton.at(ankle))));
  return std::clamp(3 * bend - 0.75, -0.5, 1.5);
}

class ChainSearch {
 public:
  ChainSearch(const Skeleton& skeleton, LimbKind kind)
      : skeleton_(skeleton), is_leg_(kind == LimbKind::leg), by_branch_(skeleton.size()) {
    for (int end = 0; end < skeleton.size(); ++end) try_end(end);
  }

  /// The best chains that start at or shortly below a joint.
  const std::vector<Ranked<LimbChain>>& in_branch(int joint) const { return by_branch_[joint]; }

 private:
  int parent(int joint) const { return skeleton_[joint].parent; }

  void try_end(int end) {
    const Bone& bone = skeleton_[end];
    // The tip of a shin is no foot: the skin's foot is then elsewhere, on an IK control.
    if (bone.hint.end && !(bone.in_skin && bone.moves_mesh)) return;
    double score = suitability(bone, is_leg_ ? part::foot : part::hand);
    if (!is_leg_) score += hand_score(skeleton_, end);
    int lower = parent(end);
    for (int levels = 1; lower >= 0 && levels <= max_levels; ++levels, lower = parent(lower)) {
      if (skeleton_.distance(lower, end) <= 0) continue;
      try_lower(lower, end,
                score + suitability(skeleton_[lower], is_leg_ ? part::lower_leg : part::lower_arm) -
                    cost_of_passing(skeleton_, lower, end, levels) +
                    (is_leg_ ? foot_score(skeleton_, lower, end) : 0));
    }
  }

  void try_lower(int lower, int end, double score) {
    const double below = skeleton_.distance(lower, end);
    int upper = parent(lower);
    for (int levels = 1; upper >= 0 && levels <= max_levels; ++levels, upper = parent(upper)) {
      const double above = skeleton_.distance(upper, lower);
      if (above < below / 5 || above > below * 5) continue;
      const double length = above + below;
      offer({upper, lower, end, length,
             score + suitability(skeleton_[upper], is_leg_ ? part::upper_leg : part::upper_arm) -
                 cost_of_passing(skeleton_, upper, lower, levels) -
                 penalty(std::log(above / below), 0.4, 8) -
                 excess_penalty(skeleton_[end].reach / length - 0.45, 0.2, 3)});
    }
  }

  /// Offers a chain to each branch that it may be the limb of.
  void offer(const LimbChain& chain) {
    const double bonus = size_bonus(chain.length);
    int bones_before = 0;  // One is usual: a clavicle, or half of the pelvis.
    int branch = chain.upper;
    for (int levels = 0; parent(branch) >= 0 && levels < max_levels; ++levels) {
      const int fork = parent(branch);
      if (skeleton_[fork].children.size() > 1) {
        const double away = skeleton_.distance(fork, chain.upper) / chain.length;
        LimbChain placed = chain;
        placed.score -= excess_penalty(away - (is_leg_ ? 0.6 : 0.85), 0.3, 6) +
                        0.7 * std::max(0, bones_before - (is_leg_ ? 0 : 1));
        keep_best(by_branch_[branch], {placed, placed.score + bonus}, chains_per_branch);
      }
      if (skeleton_.distance(fork, branch) > 0.02 * chain.length) ++bones_before;
      branch = fork;
    }
  }

  const Skeleton& skeleton_;
  bool is_leg_;
  std::vector<std::vector<Ranked<LimbChain>>> by_branch_;
};

/// Compares only distances that no pose changes.
double pair_score(const Skeleton& skeleton, LimbKind kind, int fork, const LimbChain& a,
                  const LimbChain& b) {
  const double length = (a.length + b.length) / 2;
  const auto mismatch = [&](int a_top, int a_bottom, int b_top, int b_bottom) {
    const double gap = skeleton.distance(a_top, a_bottom) - skeleton.distance(b_top, b_bottom);
    return penalty(gap / length, 0.05, 3);
  };
  double score = (a.score + b.score) / 2 - mismatch(fork, a.upper, fork, b.upper) -
                 mismatch(a.upper, a.lower, b.upper, b.lower) -
                 mismatch(a.lower, a.end, b.lower, b.end);
  const double width = skeleton.distance(a.upper, b.upper) / length;
  score -= kind == LimbKind::arm ? excess_penalty(0.35 - width, 0.15, 3)
                                 : excess_penalty(0.1 - width, 0.06, 3);
  const auto& a_side = skeleton[a.upper].hint.side;
  const auto& b_side = skeleton[b.upper].hint.side;
  if (a_side && b_side) score += a_side == b_side ? -6 : 1;
  return score;
}

}  // namespace

double size_bonus(double length) { return 3 * std::log(length); }

std::vector<LimbPair> find_limb_pairs(const Skeleton& skeleton, LimbKind kind) {
  const ChainSearch search(skeleton, kind);
  std::vector<Ranked<LimbPair>> best;
  for (int fork = 0; fork < skeleton.size(); ++fork) {
    std::vector<Ranked<LimbChain>> chains;
    for (const int branch : skeleton[fork].children) {
      for (const auto& chain : search.in_branch(branch)) keep_best(chains, chain, chains_per_fork);
    }
    std::vector<Ranked<LimbPair>> pairs;
    for (std::size_t i = 0; i < chains.size(); ++i) {
      for (std::size_t j = i + 1; j < chains.size(); ++j) {
        const LimbChain &a = chains[i].candidate, &b = chains[j].candidate;
        if (skeleton.common_ancestor(a.upper, b.upper) != fork) continue;
        const LimbPair pair{{a, b}, fork, pair_score(skeleton, kind, fork, a, b)};
        keep_best(pairs, {pair, pair.score + size_bonus(pair.length())}, pairs_per_fork);
      }
    }
    for (const auto& pair : pairs) keep_best(best, pair, pairs_in_all);
  }
  std::vector<LimbPair> pairs;
  pairs.reserve(best.size());
  for (const auto& ranked : best) pairs.push_back(ranked.candidate);
  return pairs;
}

}  // namespace animkiln::importers::humanoid
