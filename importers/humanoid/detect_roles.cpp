#include "importers/humanoid/detect_roles.h"

#include "importers/humanoid/body.h"
#include "importers/humanoid/poses.h"
#include "importers/humanoid/remaining_roles.h"
#include "importers/humanoid/role_order.h"
#include "importers/humanoid/sides.h"
#include "importers/humanoid/stance.h"

namespace animkiln::importers::humanoid {
namespace {

using source::Humanoid;
using source::Limb;
using source::Role;
using source::Side;
using source::Trunk;

/// An unnamed human scores about 0 and a cartoon about -5. Good legs do not make up for wings.
bool is_plausible(const Body& body) {
  return body.score > -10 && body.legs.score > -8 && body.arms.score > -8;
}

/// The roles that a `Body` gives: all the required ones but the spine.
std::vector<Role> body_roles() {
  std::vector<Role> roles;
  for (int number = 0; number < Role::count; ++number) {
    if (Role(number).is_required() && number != Role(Trunk::spine).index)
      roles.emplace_back(number);
  }
  return roles;
}

std::size_t count_body_roles(const Humanoid& roles) {
  std::size_t count = 0;
  for (const Role role : body_roles()) count += roles[role] >= 0;
  return count;
}

void add_body(const Skeleton& skeleton, const Body& body, Humanoid& roles) {
  for (const Side side : source::both_sides) {
    for (const auto& [pair, first] :
         {std::pair(&body.legs, Limb::upper_leg), std::pair(&body.arms, Limb::upper_arm)}) {
      const LimbChain& limb = pair->limbs[static_cast<int>(side)];
      int bone = 0;
      for (const int joint : {limb.upper, limb.lower, limb.end}) {
        offer_role(skeleton, {side, first, bone++}, joint, roles);
      }
    }
  }
  offer_role(skeleton, Trunk::hips, body.hips, roles);
  offer_role(skeleton, Trunk::head, body.head, roles);
}

/// For a rig without a whole body: takes names at their word, so that the error lists only the
/// roles that are lacking.
void add_named_roles(const Skeleton& skeleton, Humanoid& roles) {
  for (int number = 0; number < Role::count; ++number) {
    const Role role(number);
    if (!role.is_required()) continue;
    std::optional<Side> side;
    if (role.opposite().index != number) {
      side = number < role.opposite().index ? Side::left : Side::right;
    }
    for (int joint = 0; joint < skeleton.size() && roles[role] < 0; ++joint) {
      const NameHint& hint = skeleton[joint].hint;
      if ((hint.parts & part_of_role(role)) != 0 && hint.side == side && !hint.is_auxiliary()) {
        offer_role(skeleton, role, joint, roles);
      }
    }
  }
}

/// Whether names show a human in a pose that does not. A fox's forepaw may be called a hand too,
/// but it has no thumb, and both forelegs stand out from the belly.
bool is_named_human(const Skeleton& skeleton, const Body& body) {
  const int hand = body.arms.limbs[0].end;
  for (int joint = hand + 1; joint <= skeleton[hand].last_descendant; ++joint) {
    if (skeleton[joint].hint.parts == part::thumb) return true;
  }
  const glm::dvec3 arms =
      (pointing(skeleton, body.arms.limbs[0]) + pointing(skeleton, body.arms.limbs[1])) / 2.0;
  return skeleton[hand].hint.parts == part::hand &&
         glm::length(glm::cross(arms, direction(trunk_of(skeleton, body)))) < 0.5;
}

}  // namespace

Detection detect_roles(const source::Model& model, const Humanoid& anchors) {
  Detection detection{anchors};
  Skeleton skeleton(model, anchors);
  const std::vector<Positions> poses = telling_poses(model);
  if (poses.empty()) return detection;
  const std::size_t anchored = count_body_roles(anchors), whole = body_roles().size();

  std::optional<Body> best;
  const Positions* best_pose = poses.data();
  for (const Positions& pose : poses) {
    if (anchored == whole) break;
    skeleton.set_pose(pose);
    const std::optional<Body> body = find_body(skeleton);
    if (!body || (anchored == 0 && !is_plausible(*body))) continue;
    // A file of animation alone may rest in any frame, sitting or crawling.
    const bool any_posture =
        anchored > 0 || (model.skins.empty() && is_named_human(skeleton, *body));
    if (!any_posture && !stands_upright(skeleton, *body)) {
      detection.wrong_posture = true;
      // A gallop stretches the legs out behind, so later frames prove nothing.
      if (!best && stands_on_all_fours(skeleton, *body)) break;
    } else if (!best || body->score > best->score + 1) {
      best = body;
      best_pose = &pose;
    }
  }

  skeleton.set_pose(*best_pose);
  if (best) {
    detection.wrong_posture = false;
    order_sides(skeleton, *best);
    add_body(skeleton, *best, detection.roles);
  }
  if (count_body_roles(detection.roles) < whole) {
    add_named_roles(skeleton, detection.roles);
    // Names alone make no humanoid, unless the user has said that it is one.
    if (!best && anchored == 0 && count_body_roles(detection.roles) == whole) {
      detection.roles[Trunk::hips] = -1;
    }
  }
  if (count_body_roles(detection.roles) == whole) add_remaining_roles(skeleton, detection.roles);
  return detection;
}

}  // namespace animkiln::importers::humanoid
