#include "importers/humanoid/remaining_roles.h"

#include <algorithm>
#include <tuple>

#include "importers/humanoid/fingers.h"
#include "importers/humanoid/role_order.h"

namespace animkiln::importers::humanoid {
namespace {

using source::Humanoid;
using source::Limb;
using source::Side;
using source::Trunk;

/// The joints between two, without twist and control joints unless there are no others.
std::vector<int> bones_between(const Skeleton& skeleton, int top, int bottom) {
  const std::vector<int> all = skeleton.between(top, bottom);
  std::vector<int> bones = all;
  std::erase_if(bones, [&](int joint) { return skeleton[joint].hint.is_auxiliary(); });
  return bones.empty() ? all : bones;
}

void add_trunk(const Skeleton& skeleton, int yoke, Humanoid& roles) {
  const int head = roles[Trunk::head];
  const std::vector<int> trunk = bones_between(skeleton, roles[Trunk::hips], head);
  if (trunk.empty()) return;
  // The spine starts after a pelvis that hangs from the hips.
  auto first = trunk.begin();
  if (skeleton[*first].hint.parts == part::hips && trunk.size() > 1) ++first;
  offer_role(skeleton, Trunk::spine, *first, roles);
  offer_role(skeleton, Trunk::spine, trunk[0], roles);

  std::vector<int> back = skeleton.between(roles[Trunk::spine], head);
  auto neck = std::ranges::find_if(
      back, [&](int joint) { return skeleton[joint].hint.parts == part::neck; });
  if (neck == back.end()) {
    const int chest = skeleton.common_ancestor(yoke, head);
    neck = std::ranges::find_if(back, [&](int joint) { return joint > chest; });
    // Clavicles may hang from the neck, which is then above the arms.
    const glm::dvec3 up = skeleton.at(head) - skeleton.at(roles[Trunk::hips]);
    const glm::dvec3 arm = skeleton.at(roles(Side::left, Limb::upper_arm)) / 2.0 +
                           skeleton.at(roles(Side::right, Limb::upper_arm)) / 2.0;
    if (neck == back.end() && !back.empty() && skeleton[back.back()].hint.parts == 0 &&
        glm::dot(skeleton.at(back.back()) - arm, up) > 0)
      --neck;
  }
  if (neck != back.end()) offer_role(skeleton, Trunk::neck, *neck, roles);
  back.erase(neck, back.end());
  std::erase_if(back, [&](int joint) { return skeleton[joint].hint.is_auxiliary(); });
  if (back.empty()) return;
  offer_role(skeleton, Trunk::chest, back[(back.size() - 1) / 2], roles);
  offer_role(skeleton, Trunk::upper_chest, back.back(), roles);
}

/// A joint named as a clavicle, else the last that is a bone's length before the arm.
int find_shoulder(const Skeleton& skeleton, int yoke, int upper_arm, int lower_arm) {
  const double least = 0.05 * skeleton.distance(upper_arm, lower_arm);
  int best = -1;
  double best_score = -1;
  for (const int joint : skeleton.between(yoke, upper_arm)) {
    const NameHint& hint = skeleton[joint].hint;
    const double score = (hint.parts == part::shoulder) + 2 * ((hint.parts & part::shoulder) != 0) -
                         4 * hint.is_auxiliary() -
                         1.5 * (skeleton.distance(joint, upper_arm) < least);
    if (score < best_score) continue;
    best = joint;
    best_score = score;
  }
  return best;
}

/// The topmost joint named as toes, else the child that leads farthest.
int find_toes(const Skeleton& skeleton, int foot) {
  int best = -1;
  std::tuple<bool, bool, double> best_rank;
  const auto consider = [&](int joint, bool is_child) {
    const Bone& bone = skeleton[joint];
    const bool named = (bone.hint.parts & part::toes) != 0 && (bone.hint.parts & part::foot) == 0;
    const std::tuple rank(named, is_child, skeleton.distance(foot, joint) + bone.reach);
    if (bone.hint.is_auxiliary() || !(named || is_child) || skeleton.distance(foot, joint) <= 0 ||
        rank <= best_rank) {
      return;
    }
    best = joint;
    best_rank = rank;
  };
  for (const int child : skeleton[foot].children) {
    consider(child, true);
    for (const int grandchild : skeleton[child].children) consider(grandchild, false);
  }
  return best;
}

/// The face has too many joints of like shape for anything but names to tell.
int find_in_face(const Skeleton& skeleton, int head, Parts part, std::optional<Side> side) {
  int best = -1;
  std::pair<int, int> best_rank;
  for (int joint = head + 1; joint <= skeleton[head].last_descendant; ++joint) {
    const Bone& bone = skeleton[joint];
    if (bone.hint.parts != part || bone.hint.side != side || bone.hint.is_auxiliary()) continue;
    // The plainest name: "L_Eye" before "L_EyeCornerInner".
    const std::pair rank(-bone.hint.word_count, bone.last_descendant - joint);
    if (best >= 0 && rank <= best_rank) continue;
    best = joint;
    best_rank = rank;
  }
  return best;
}

}  // namespace

void add_remaining_roles(const Skeleton& skeleton, Humanoid& roles) {
  const int head = roles[Trunk::head];
  const int left_arm = roles(Side::left, Limb::upper_arm);
  const int right_arm = roles(Side::right, Limb::upper_arm);
  const int yoke = skeleton.common_ancestor(left_arm, right_arm);
  const glm::dvec3 forward = glm::cross(skeleton.at(left_arm) - skeleton.at(right_arm),
                                        skeleton.at(head) - skeleton.at(roles[Trunk::hips]));
  const auto offer = [&](source::Role role, int joint) {
    offer_role(skeleton, role, joint, roles);
  };

  add_trunk(skeleton, yoke, roles);
  offer(Trunk::jaw, find_in_face(skeleton, head, part::jaw, std::nullopt));
  for (const Side side : source::both_sides) {
    const int lower_arm = roles(side, Limb::lower_arm);
    offer({side, Limb::eye}, find_in_face(skeleton, head, part::eye, side));
    offer({side, Limb::toes}, find_toes(skeleton, roles(side, Limb::foot)));
    offer({side, Limb::shoulder},
          find_shoulder(skeleton, yoke, roles(side, Limb::upper_arm), lower_arm));
    const Fingers fingers = find_fingers(skeleton, lower_arm, roles(side, Limb::hand), forward);
    for (std::size_t finger = 0; finger < fingers.size(); ++finger) {
      int bone = 0;
      for (const int joint : fingers[finger]) offer({side, source::fingers[finger], bone++}, joint);
    }
  }
}

}  // namespace animkiln::importers::humanoid
