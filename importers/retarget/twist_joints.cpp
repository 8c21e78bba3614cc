#include "importers/retarget/twist_joints.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "importers/humanoid/joint_names.h"
#include "importers/motion/hierarchy.h"
#include "importers/motion/rotation.h"

namespace animkiln::importers {
namespace {

using Segment = TwistSolver::Segment;

/// Where a point lies along a segment, and how far off it, both in segment lengths.
glm::dvec2 locate(const ReferencePose& reference, const Segment& segment, int joint) {
  const glm::dvec3 bone = reference.position(segment.end) - reference.position(segment.start);
  const glm::dvec3 way = reference.position(joint) - reference.position(segment.start);
  const double along = std::clamp(glm::dot(way, bone) / glm::dot(bone, bone), 0.0, 1.0);
  return {along, glm::distance(way, bone * along) / glm::length(bone)};
}

/// Adds a joint beside the chain to the segment that it lies on. A Biped hangs its twist joints
/// from the segment's parent, so one with a telling name may hang from there.
void add_side_twist(const HumanoidRig& rig, int joint, bool is_named,
                    std::vector<Segment>& segments) {
  const ReferencePose& reference = rig.body.reference;
  // A later segment wins, so that a joint at an elbow is the forearm's.
  for (std::size_t index = segments.size(); index-- > 0;) {
    Segment* segment = &segments[index];
    const glm::dvec2 place = locate(reference, *segment, joint);
    const bool is_below = descends_from(rig.model, joint, segment->start);
    const bool is_beside = descends_from(rig.model, joint, reference.parent(segment->start));
    const bool fits = is_named ? is_beside && place.y < 0.1
                               : is_below && place.y < 0.02 && place.x > 0.15 && place.x < 0.9;
    if (!fits || descends_from(rig.model, joint, segment->end)) continue;
    segment->twists.push_back({joint, place.x});
    return;
  }
}

std::vector<Segment> find_segments(const HumanoidRig& rig) {
  std::vector<Segment> segments;
  std::vector<bool> taken(rig.model.joints.size());
  for (const Side side : both_sides) {
    for (const auto& [upper, lower, end] :
         {std::array{Limb::upper_arm, Limb::lower_arm, Limb::hand},
          std::array{Limb::upper_leg, Limb::lower_leg, Limb::foot}}) {
      const source::Humanoid& roles = rig.body.roles;
      segments.push_back({roles(side, upper), roles(side, lower), true});
      segments.push_back({roles(side, lower), roles(side, end), false, end == Limb::hand});
      for (const int joint : chain_to(rig.model, roles(side, end))) taken[joint] = true;
    }
  }
  for (Segment& segment : segments) {
    for (const int joint :
         chain_to(rig.model, rig.model.joints[segment.end].parent, segment.start)) {
      const double fraction = locate(rig.body.reference, segment, joint).x;
      if (!rig.model.joints[joint].helper) segment.twists.push_back({joint, fraction, true});
    }
  }
  const std::vector<bool> skinned = skinned_joints(rig.model);
  for (int joint = 0; joint < std::ssize(taken); ++joint) {
    const bool is_named = is_twist_name(rig.model.joints[joint].name);
    if (!taken[joint] && (is_named || skinned[joint]))
      add_side_twist(rig, joint, is_named, segments);
  }
  for (Segment& segment : segments) {
    std::sort(segment.twists.begin(), segment.twists.end(),
              [](const auto& a, const auto& b) { return a.joint < b.joint; });
  }
  return segments;
}

/// Half of what is past the twist that a wrist's skin takes without harm, with no corner.
double forearm_share(double twist) {
  const double easy = glm::radians(40.0);
  return (twist - easy * std::tanh(twist / easy)) / 2;
}

}  // namespace

TwistSolver::TwistSolver(const HumanoidRig& source, const HumanoidRig& target)
    : reference_(target.body.reference), segments_(find_segments(target)) {
  const std::vector<Segment> theirs = find_segments(source);
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    Segment& segment = segments_[i];
    segment.twists_itself = segment.is_forearm && segment.twists.empty() &&
                            target.body.is_skinned &&
                            (!source.body.is_skinned || !theirs[i].twists.empty());
  }
}

std::vector<int> TwistSolver::joints() const {
  std::vector<int> joints;
  for (const Segment& segment : segments_) {
    for (const TwistJoint& twist : segment.twists) joints.push_back(twist.joint);
  }
  return joints;
}

void TwistSolver::solve(TargetPose& pose) {
  for (Segment& segment : segments_) {
    if (segment.twists_itself || !segment.twists.empty()) solve(segment, pose);
  }
}

void TwistSolver::solve(Segment& segment, TargetPose& pose) const {
  const auto toward_end = [&](int joint) {
    return direction(reference_.position(segment.end) - reference_.position(joint));
  };
  const glm::dvec3 axis = toward_end(segment.start);
  const glm::dquat own = pose.rotations[segment.start];
  const glm::dquat relative =
      segment.is_upper ? glm::conjugate(pose.rotations[reference_.parent(segment.start)]) * own
                       : glm::conjugate(own) * pose.rotations[segment.end];
  segment.angle = unwrap(twist_angle(relative, axis), segment.angle);
  // A limb that circles past the pole of its swing gains a turn that it never made.
  if (std::abs(segment.angle) > 1.5 * std::numbers::pi) segment.angle = unwrap(segment.angle, 0);

  const auto set = [&](int joint, const glm::dquat& rotation) {
    const glm::dquat end = pose.rotations[segment.end];
    turn_subtree(reference_, joint, rotation * glm::conjugate(pose.rotations[joint]), pose);
    turn_subtree(reference_, segment.end, end * glm::conjugate(pose.rotations[segment.end]), pose);
  };
  const auto angle_at = [&](double fraction) {
    return segment.angle * (segment.is_upper ? fraction - 1 : fraction);
  };
  double reached = 0;  // By the last joint of the chain.
  // Where the twist joints are in the chain, its first joint is one of them.
  if (segment.twists_itself) {
    reached = forearm_share(segment.angle);
  } else if (std::any_of(segment.twists.begin(), segment.twists.end(),
                         [](const TwistJoint& twist) { return twist.in_chain; })) {
    reached = angle_at(0);
  }
  if (reached != 0) set(segment.start, own * glm::angleAxis(reached, axis));

  for (const auto& [joint, fraction, in_chain] : segment.twists) {
    const double angle = angle_at(fraction);
    // About the line to the segment's end, so that the end stays where it is.
    const glm::dvec3 line = fraction < 0.999 ? toward_end(joint) : axis;
    set(joint, in_chain ? pose.rotations[joint] * glm::angleAxis(angle - reached, line)
                        : own * glm::angleAxis(angle, axis));
    if (in_chain) reached = angle;
  }
}

}  // namespace animkiln::importers
