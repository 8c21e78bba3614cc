#include "importers/retarget/creature_clip.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "importers/motion/rotation.h"

namespace animkiln::importers {
namespace {

/// The quarter turns that lay the source's matched joints most nearly along the target's.
glm::dquat best_frame(const ReferencePose& source, const ReferencePose& target,
                      const std::vector<int>& matches, const std::vector<int>& ancestors) {
  constexpr double quarter = std::numbers::pi / 2;
  glm::dquat best = no_rotation;
  double best_score = -HUGE_VAL;
  for (const glm::dvec3& up : {y_axis, z_axis, -z_axis, x_axis, -x_axis, -y_axis}) {
    for (const double quarters : {0, 1, 2, 3}) {
      const glm::dquat frame = about_y(quarters * quarter) * shortest_arc(up, y_axis);
      double score = 0;
      for (int joint = 0; joint < target.size(); ++joint) {
        const int above = ancestors[joint];
        if (matches[joint] < 0 || above < 0) continue;
        const glm::dvec3 theirs = source.position(matches[joint]) - source.position(matches[above]);
        score +=
            glm::dot(frame * direction(theirs), target.position(joint) - target.position(above));
      }
      // A tie, as for a straight chain, goes to the earlier and smaller turn.
      if (score <= best_score + 1e-6 * std::abs(score)) continue;
      best = frame;
      best_score = score;
    }
  }
  return best;
}

/// From the body's first fork down to its lowest joint: its legs. A body without any has its size.
double scale_between(const ReferencePose& source, const ReferencePose& target,
                     const std::vector<int>& matches, int hips) {
  glm::dvec2 drop(0), size(0);
  for (int joint = hips; joint < target.size(); ++joint) {
    if (matches[joint] < 0) continue;
    const glm::dvec3 ours = target.position(hips) - target.position(joint);
    const glm::dvec3 theirs = source.position(matches[hips]) - source.position(matches[joint]);
    drop = glm::max(drop, {ours.y, theirs.y});
    size = glm::max(size, {glm::length(ours), glm::length(theirs)});
  }
  const glm::dvec2 measure = drop.x > 0.2 * size.x && drop.y > 0.2 * size.y ? drop : size;
  return std::isnormal(measure.x / measure.y) ? measure.x / measure.y : 1;
}

}  // namespace

Sampler retarget_creature(const CreatureRig& source, const CreatureRig& target,
                          const RigMatch& match, const source::Clip& clip) {
  const std::vector<int>& matches = match.joints;
  const std::vector<int> ancestors = matched_ancestors(target.model, matches);
  const ReferencePose ours(target.model, target.reference, no_rotation);
  const ReferencePose theirs(
      source.model, source.reference,
      best_frame({source.model, source.reference, no_rotation}, ours, matches, ancestors));
  std::vector<std::vector<int>> children(matches.size());
  for (int joint = 0; joint < ours.size(); ++joint) {
    if (matches[joint] >= 0 && ancestors[joint] >= 0) children[ancestors[joint]].push_back(joint);
  }
  const auto forks = [](const std::vector<int>& below) { return below.size() > 1; };
  auto fork = std::find_if(children.begin(), children.end(), forks);
  if (fork == children.end()) {
    fork = children.begin() +
           (std::find_if(matches.begin(), matches.end(), [](int m) { return m >= 0; }) -
            matches.begin());
  }
  const auto hips = static_cast<int>(fork - children.begin());

  Wiring wiring{std::vector<Driver>(matches.size()), scale_between(theirs, ours, matches, hips),
                std::vector(source.model.joints.size(), no_rotation),
                std::vector(matches.size(), no_rotation)};
  for (int joint = 0; joint < ours.size(); ++joint) {
    const int from = matches[joint], parent = ours.parent(joint);
    glm::dquat& alignment = wiring.target_alignment[joint];
    if (parent >= 0) alignment = wiring.target_alignment[parent];
    if (from < 0) continue;
    wiring.drivers[joint].from = from;
    if (joint <= hips || ancestors[joint] < 0) {
      wiring.drivers[joint].place_offset =
          ours.position(joint) - theirs.position(from) * wiring.scale;
    } else if (children[joint].size() == 1) {
      const int child = children[joint].front();
      alignment = shortest_arc(alignment * (ours.position(child) - ours.position(joint)),
                               theirs.position(matches[child]) - theirs.position(from)) *
                  alignment;
    }
  }

  const Keyframes frames = keyframes_of(clip);
  KeyRecorder keys(ours, wiring, match.morphs);
  source::Pose local = source.reference;
  for (const double time : frames.sample_times) {
    clip.sample(time, local);
    keys.add(transfer_pose(wiring, theirs, ours, local, theirs.relative(local)), local.morphs);
  }
  return keys.finish(frames.times, rest_pose(target.model));
}

}  // namespace animkiln::importers
