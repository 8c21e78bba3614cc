#include "importers/retarget/humanoid_clip.h"

#include <algorithm>
#include <cmath>

#include "importers/motion/contacts.h"
#include "importers/motion/frames.h"
#include "importers/motion/hierarchy.h"
#include "importers/motion/rotation.h"
#include "importers/retarget/plant_feet.h"
#include "importers/retarget/twist_joints.h"

namespace animkiln::importers {
namespace {

/// Whether a clip ends as it begins, but for its travel. Games loop clips that no file marks so.
bool is_cycle(const HumanoidRig& rig, const source::Clip& clip) {
  const ReferencePose& reference = rig.body.reference;
  const RelativePose first = reference.relative(pose_at(rig.model, clip, 0));
  const RelativePose last = reference.relative(pose_at(rig.model, clip, clip.duration));
  const glm::dvec3 travel =
      horizontal(rig.body.pelvis(last.positions) - rig.body.pelvis(first.positions));
  return std::all_of(both_sides.begin(), both_sides.end(), [&](Side side) {
    const int knee = rig.body.roles(side, Limb::lower_leg), toe = rig.body.toe(side);
    return glm::distance(first.positions[knee] + travel, last.positions[knee]) +
               glm::distance(first.positions[toe] + travel, last.positions[toe]) <
           0.1 * rig.body.leg_length;
  });
}

/// The contacts that carry the body's weight, and how far their floor lies over the reference
/// pose's.
struct Ground {
  std::vector<Contact> contacts;
  double rise = 0;
};

Ground find_ground(const Body& body, const FootPaths& paths, bool loops, bool ankles) {
  const double leg = body.leg_length;
  const double standing = body.toe_height + (ankles ? body.heel_lift(Side::left) : 0);
  Ground ground{find_contacts(paths, leg, loops, ankles).contacts};
  // The feet of a body that lies or sits on the floor say nothing of where the floor is.
  std::erase_if(ground.contacts, [&](const Contact& contact) {
    auto sample = std::partition_point(paths.samples.begin(), paths.samples.end(),
                                       [&](const auto& each) { return each.time < contact.start; });
    for (; sample != paths.samples.end() && sample->time <= contact.end; ++sample) {
      if (sample->pelvis.y > contact.height + 0.3 * leg) return false;
    }
    return true;
  });
  double total = 0;
  for (const Contact& contact : ground.contacts) {
    const double weight = contact.end - contact.start + 1e-3;
    ground.rise += (contact.height - standing - ground.rise) * weight / (total += weight);
  }
  // Still feet far from a known floor hang, swim or stand on something.
  const bool is_high = ground.rise > (body.is_grounded ? 0.1 : 0.3) * leg;
  const bool is_low = body.is_skinned && ground.rise < -0.2 * leg;
  return is_high || is_low ? Ground() : ground;
}

/// The point on the floor that a body's travel counts from: under it, if it rests near the origin.
glm::dvec3 origin_of(const HumanoidRig& rig) {
  const source::Pose rest = rest_pose(rig.model);
  const glm::dvec3 place = horizontal(
      rig.body.is_skinned ? rig.body.reference_pelvis()
                          : rig.body.pelvis(rig.body.reference.relative(rest).positions));
  return glm::length(place) < 0.3 * rig.body.leg_length ? place : glm::dvec3(0);
}

class HumanoidRetargeter {
 public:
  HumanoidRetargeter(const HumanoidRig& source, const HumanoidRig& target, const RigMatch& match,
                     const source::Clip& clip)
      : source_(source),
        target_(target),
        match_(match),
        clip_(clip),
        wiring_(wire_humanoid(source, target, match, clip)),
        twists_(source, target),
        frames_(keyframes_of(clip)),
        loops_(clip.loop == LoopMode::loop || is_cycle(source, clip)),
        pelvis_(pelvis_joint(source)) {
    const FootPaths paths = trace_feet(source.model, source.body, clip);
    ground_ = find_ground(source.body, paths, loops_, false);
    if (!target.body.has_toes() && !ground_.contacts.empty()) {
      ground_.contacts = find_ground(source.body, paths, loops_, true).contacts;
    }
    shift_ = origin_of(target) - origin_of(source) * wiring_.scale;
    wire_root();
  }

  Sampler run(const TrunkHull& hull, bool keeps_contacts) {
    std::vector<FootCorrection> plan;
    source::Pose local = rest_pose(source_.model);
    if (keeps_contacts) {
      std::vector<LegFrame> legs;
      legs.reserve(frames_.times.size());
      for (std::size_t i = 0; i < frames_.times.size(); ++i)
        legs.push_back(legs_at(i, hull, local));
      plan = plan_feet(target_.body, std::move(legs), ground_.contacts, loops_);
    }
    std::vector<int> turned = twists_.joints();
    for (const Side side : both_sides) turned.push_back(target_.body.toe(side));
    KeyRecorder keys(target_.body.reference, wiring_, match_.morphs, turned,
                     {target_.body.roles[Trunk::hips]});
    for (std::size_t i = 0; i < frames_.times.size(); ++i) {
      TargetPose pose = transfer(source_at(i, local), local);
      if (keeps_contacts) plant_feet(target_.body, plan[i], pose);
      twists_.solve(pose);
      keys.add(pose, local.morphs);
    }
    return keys.finish(frames_.times, rest_pose(target_.model));
  }

 private:
  /// Where both rigs have a root and the source's travels, the target's does, for `root_motion`.
  void wire_root() {
    const int from = root_joint(source_), to = root_joint(target_);
    if (from < 0 || to < 0) return;
    const std::vector<int> chain = chain_to(source_.model, from);
    const glm::dmat4 start = model_matrix(chain, pose_at(source_.model, clip_, 0));
    bool moves = false;
    for (const double time : even_times(clip_.duration, std::min(10.0, 50 / clip_.duration))) {
      const glm::dmat4 now = model_matrix(chain, pose_at(source_.model, clip_, time));
      moves = moves || glm::distance(now[3], start[3]) > 1e-3 * source_.body.leg_length ||
              angle_between(glm::dvec3(now[0]), glm::dvec3(start[0])) > 1e-3;
    }
    if (!moves) return;
    root_ = from;
    const double height = target_.body.reference.position(to).y -
                          source_.body.reference.position(from).y * wiring_.scale;
    wiring_.drivers[to] = {.from = from, .place_offset = y_axis * height};
  }

  RelativePose source_at(std::size_t frame, source::Pose& local) const {
    clip_.sample(frames_.sample_times[frame], local);
    const Body& body = source_.body;
    RelativePose pose = body.reference.relative(local);
    // Whatever joints the legs hang from, the pelvis lies along the line between them.
    const int left = body.roles(Side::left, Limb::upper_leg),
              right = body.roles(Side::right, Limb::upper_leg);
    glm::dquat& pelvis = pose.rotations[pelvis_];
    pelvis = shortest_arc(pelvis * (body.reference.position(left) - body.reference.position(right)),
                          pose.positions[left] - pose.positions[right]) *
             pelvis;
    if (root_ >= 0) pose.rotations[root_] = about_y(twist_angle(pose.rotations[root_], y_axis));
    return pose;
  }

  static double ankle_height(const Body& body) {
    return body.toe_height + (body.heel_lift(Side::left) + body.heel_lift(Side::right)) / 2;
  }

  TargetPose transfer(const RelativePose& moves, const source::Pose& local) const {
    const Body &from = source_.body, &to = target_.body;
    TargetPose pose = transfer_pose(wiring_, from.reference, to.reference, local, moves);
    const glm::dvec3 over_ankles =
        from.pelvis(moves.positions) - y_axis * (ankle_height(from) + ground_.rise);
    const glm::dvec3 wanted = over_ankles * wiring_.scale + shift_ + y_axis * ankle_height(to);
    shift_joint(to.reference, to.roles[Trunk::hips], wanted - to.pelvis(pose.positions), pose);
    return pose;
  }

  LegFrame legs_at(std::size_t frame, const TrunkHull& hull, source::Pose& local) const {
    const Body &from = source_.body, &to = target_.body;
    const RelativePose moves = source_at(frame, local);
    const TargetPose pose = transfer(moves, local);
    LegFrame legs{frames_.times[frame]};
    legs.trunk_height = hull.lowest(to.reference, pose, to.toe_height + 0.3 * to.leg_length);
    legs.source_trunk_height =
        (std::min(from.pelvis(moves.positions).y, moves.positions[from.roles[Trunk::head]].y) -
         ground_.rise) *
        wiring_.scale;
    for (const Side side : both_sides) {
      const auto i = static_cast<std::size_t>(side);
      legs.hips[i] = pose.positions[to.roles(side, Limb::upper_leg)];
      legs.ankles[i] = pose.positions[to.roles(side, Limb::foot)];
      legs.toes[i] = pose.positions[to.toe(side)];
      const int followed = to.has_toes() ? from.toe(side) : from.roles(side, Limb::foot);
      const double standing = (to.has_toes() ? from.toe_height : ankle_height(from)) + ground_.rise;
      legs.source_toes[i] = (moves.positions[followed] - y_axis * standing) * wiring_.scale;
    }
    return legs;
  }

  const HumanoidRig& source_;
  const HumanoidRig& target_;
  const RigMatch& match_;
  const source::Clip& clip_;
  Wiring wiring_;
  TwistSolver twists_;
  Keyframes frames_;
  bool loops_;
  int pelvis_;     ///< The source's.
  int root_ = -1;  ///< The source's, if it drives the target's.
  Ground ground_;
  glm::dvec3 shift_{0};
};

}  // namespace

Sampler retarget_humanoid(const HumanoidRig& source, const HumanoidRig& target,
                          const TrunkHull& hull, const RigMatch& match, const source::Clip& clip,
                          bool keeps_contacts) {
  return HumanoidRetargeter(source, target, match, clip).run(hull, keeps_contacts);
}

}  // namespace animkiln::importers
