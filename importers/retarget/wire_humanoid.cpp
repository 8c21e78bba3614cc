#include "importers/retarget/wire_humanoid.h"

#include <algorithm>

#include "importers/motion/hierarchy.h"

namespace animkiln::importers {
namespace {

using source::Role;

int fork_of(const HumanoidRig& rig, Limb limb) {
  return common_ancestor(rig.model, rig.body.roles(Side::left, limb),
                         rig.body.roles(Side::right, limb));
}

/// Where the arms part from the head.
int shoulder_fork(const HumanoidRig& rig) {
  return common_ancestor(rig.model, fork_of(rig, Limb::upper_arm), rig.body.roles[Trunk::head]);
}

/// The last joint of the spine. On a Biped the clavicles hang from the neck, which is above it.
int spine_top(const HumanoidRig& rig) {
  const int fork = shoulder_fork(rig), neck = rig.body.roles[Trunk::neck];
  return neck >= 0 && descends_from(rig.model, fork, neck) ? rig.model.joints[neck].parent : fork;
}

/// Where the middle of each joint's bone lies along a chain, from 0 at its first joint to 1 at the
/// start of its last, whose own bone lies beyond it.
std::vector<double> fractions_along(const ReferencePose& reference, const std::vector<int>& chain) {
  std::vector<double> fractions;
  double length = 0;
  for (std::size_t i = 0; i + 1 < chain.size(); ++i) {
    const double bone =
        glm::distance(reference.position(chain[i]), reference.position(chain[i + 1])) + 1e-9;
    fractions.push_back(length + bone / 2);
    length += bone;
  }
  for (double& fraction : fractions) fraction /= length;
  fractions.push_back(1);
  return fractions;
}

/// For each joint, the role of the nearest joint at or above it that has one, or -1. The joints of
/// the spine count as one, since rigs divide it differently.
std::vector<int> regions_of(const HumanoidRig& rig) {
  std::vector<int> regions(rig.model.joints.size(), -1);
  for (int number = 0; number < Role::count; ++number) {
    const bool is_spine =
        number == Role(Trunk::chest).index || number == Role(Trunk::upper_chest).index;
    const int joint = rig.body.roles[Role(number)];
    if (joint >= 0) regions[joint] = is_spine ? Role(Trunk::spine).index : number;
  }
  for (std::size_t joint = 0; joint < regions.size(); ++joint) {
    const int parent = rig.model.joints[joint].parent;
    if (regions[joint] < 0 && parent >= 0) regions[joint] = regions[parent];
  }
  return regions;
}

/// The joints that have a role, or that carry the head, a hand or a foot.
std::vector<bool> anatomy_of(const HumanoidRig& rig) {
  std::vector<bool> marked(rig.model.joints.size());
  for (int number = 0; number < Role::count; ++number) {
    const Role role(number);
    const int joint = rig.body.roles[role];
    if (joint < 0) continue;
    marked[joint] = true;
    if (!role.is_required()) continue;
    for (const int above : chain_to(rig.model, joint)) marked[above] = true;
  }
  return marked;
}

class HumanoidWirer {
 public:
  HumanoidWirer(const HumanoidRig& source, const HumanoidRig& target)
      : source_(source),
        target_(target),
        wiring_{std::vector<Driver>(target.model.joints.size()),
                target.body.leg_length / source.body.leg_length, source.body.t_pose,
                target.body.t_pose} {}

  Wiring wire(const RigMatch& match, const source::Clip& clip) {
    wire_trunk();
    wire_role(Trunk::jaw);
    for (const Side side : both_sides) {
      for (const Limb part : {Limb::eye, Limb::shoulder, Limb::hand, Limb::foot, Limb::toes}) {
        wire_role({side, part});
      }
      wire_bone(side, Limb::upper_arm, Limb::lower_arm);
      wire_bone(side, Limb::lower_arm, Limb::hand);
      wire_bone(side, Limb::upper_leg, Limb::lower_leg);
      wire_bone(side, Limb::lower_leg, Limb::foot);
      wire_fingers(side);
    }
    wire_others(match, clip);
    return std::move(wiring_);
  }

 private:
  void wire_role(Role role, Role from) {
    const int joint = target_.body.roles[role];
    if (joint >= 0) wiring_.drivers[joint].from = source_.body.roles[from];
  }
  void wire_role(Role role) { wire_role(role, role); }

  void wire_bone(Side side, Limb part, Limb end) {
    wiring_.drivers[target_.body.roles(side, part)] = {.from = source_.body.roles(side, part),
                                                       .aim_child = target_.body.roles(side, end),
                                                       .aim_at = source_.body.roles(side, end)};
  }

  /// A finger that the source lacks follows its nearest, so that a mitten closes a whole hand. A
  /// finger of one joint, as some captures have, only marks where the hand points.
  void wire_fingers(Side side) {
    const auto& fingers = source::fingers;
    const auto bends = [&](int finger) {
      return source_.body.roles(side, fingers[finger], 1) >= 0;
    };
    for (int finger = 0; finger < std::ssize(fingers); ++finger) {
      int from = bends(finger) ? finger : -1;
      for (int other = 1; finger > 0 && other < std::ssize(fingers); ++other) {
        const bool is_nearer = from < 0 || std::abs(other - finger) < std::abs(from - finger);
        if (bends(other) && is_nearer) from = other;
      }
      for (int bone = 0; from >= 0 && bone < 3; ++bone) {
        wire_role({side, fingers[finger], bone}, {side, fingers[from], bone});
      }
    }
  }

  /// `base` is the source's joint that both chains start from.
  void wire_chain(int base, std::vector<int> from, const std::vector<int>& to) {
    std::vector<double> keys = fractions_along(source_.body.reference, from);
    if (from.empty()) from.push_back(base);
    const std::vector<double> wanted = fractions_along(target_.body.reference, to);
    const bool is_alike = from.size() == to.size();
    from.insert(from.begin(), base);
    keys.insert(keys.begin(), 0);
    for (std::size_t i = 0; i < to.size(); ++i) {
      const double fraction = is_alike ? keys[i + 1] : wanted[i];
      const auto next = std::lower_bound(keys.begin() + 1, keys.end() - 1, fraction) - keys.begin();
      wiring_.drivers[to[i]] = {from[next - 1], from[next],
                                (fraction - keys[next - 1]) / (keys[next] - keys[next - 1])};
    }
  }

  /// A joint of the target's spine that carries the legs turns with the pelvis, and one of its neck
  /// that carries the arms with the chest: otherwise the limbs would leave their sockets.
  void wire_trunk() {
    const int pelvis = pelvis_joint(source_), hips = target_.body.roles[Trunk::hips];
    const int source_top = spine_top(source_), target_top = spine_top(target_);
    wiring_.drivers[hips].from = pelvis;
    const int waist = common_ancestor(target_.model, fork_of(target_, Limb::upper_leg), target_top);
    wire_chain(pelvis, chain_to(source_.model, source_top, source_.body.roles[Trunk::hips]),
               chain_to(target_.model, target_top, waist));
    wire_chain(source_top, chain_to(source_.model, source_.body.roles[Trunk::head], source_top),
               chain_to(target_.model, target_.body.roles[Trunk::head], shoulder_fork(target_)));
  }

  /// A name alone proves little, so the two joints must also be on the same part of the body.
  void wire_others(const RigMatch& match, const source::Clip& clip) {
    const std::vector<bool> ours = anatomy_of(target_), theirs = anatomy_of(source_);
    const std::vector<int> our_regions = regions_of(target_), their_regions = regions_of(source_);
    for (int joint = 0; joint < std::ssize(ours); ++joint) {
      const int from = match.joints[joint];
      if (from < 0 || ours[joint]) continue;
      const bool is_alike = !theirs[from] && our_regions[joint] == their_regions[from];
      const bool moves =
          std::binary_search(clip.animated_joints.begin(), clip.animated_joints.end(), from);
      if (match.given[joint] || (is_alike && moves)) {
        wiring_.drivers[joint] = {.from = from, .slides = is_alike};
      }
    }
  }

  const HumanoidRig& source_;
  const HumanoidRig& target_;
  Wiring wiring_;
};

}  // namespace

Wiring wire_humanoid(const HumanoidRig& source, const HumanoidRig& target, const RigMatch& match,
                     const source::Clip& clip) {
  return HumanoidWirer(source, target).wire(match, clip);
}

int pelvis_joint(const HumanoidRig& rig) {
  const int fork = fork_of(rig, Limb::upper_leg);
  return descends_from(rig.model, rig.body.roles[Trunk::head], fork) ? rig.body.roles[Trunk::hips]
                                                                     : fork;
}

int root_joint(const HumanoidRig& rig) {
  const Body& body = rig.body;
  int joint = body.reference.parent(body.roles[Trunk::hips]);
  while (joint >= 0 && body.reference.position(joint).y > body.toe_height + 0.3 * body.leg_length) {
    joint = body.reference.parent(joint);
  }
  return joint;
}

}  // namespace animkiln::importers
