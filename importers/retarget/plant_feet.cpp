#include "importers/retarget/plant_feet.h"

#include <algorithm>
#include <cmath>

#include "importers/motion/rotation.h"

namespace animkiln::importers {
namespace {

constexpr double ease_seconds = 0.2;
/// A leg that straightens fully snaps.
constexpr double longest_reach = 0.995;
constexpr double pelvis_ease_seconds = 0.12;
/// How far skin may press into the floor, in leg lengths.
constexpr double skin_give = 0.04;

double smoothstep(double u) { return u >= 1 ? 1 : u * u * (3 - 2 * u); }

/// Calls `visit(other, seconds)` for the frames within `radius` of one, on round a loop's seam.
template <class Visit>
void for_each_near(const std::vector<LegFrame>& frames, std::ptrdiff_t frame, double radius,
                   bool loops, Visit visit) {
  const std::ptrdiff_t count = std::ssize(frames);
  const double duration = frames.back().time;
  visit(frame, 0.0);
  for (const std::ptrdiff_t step : {-1, 1}) {
    for (std::ptrdiff_t at = frame + step; std::abs(at - frame) < count; at += step) {
      const bool wraps = at < 0 || at >= count;
      if (wraps && !loops) break;
      const std::ptrdiff_t other = (at + count) % count;
      const double apart = std::abs(frames[other].time - frames[frame].time);
      const double seconds = wraps ? duration - apart : apart;
      if (seconds >= radius) break;
      visit(other, seconds * static_cast<double>(step));
    }
  }
}

/// The frames of a contact. Those past a loop's end are the first ones.
std::vector<std::size_t> frames_of(const std::vector<LegFrame>& frames, const Contact& contact) {
  constexpr double slack = 1e-3;
  std::vector<std::size_t> found;
  for (const double lap : {0.0, frames.back().time}) {
    if (lap > 0 && contact.start <= slack) break;
    auto frame = std::partition_point(frames.begin(), frames.end(), [&](const LegFrame& each) {
      return each.time + lap < contact.start - slack;
    });
    if (lap > 0 && contact.end <= lap) break;
    for (; frame != frames.end() && frame->time + lap <= contact.end + slack; ++frame) {
      found.push_back(frame - frames.begin());
    }
  }
  return found;
}

void plan_foot(const Body& body, const std::vector<LegFrame>& frames,
               const std::vector<Contact>& contacts, bool loops, Side side,
               std::vector<FootCorrection>& plan) {
  const auto foot = static_cast<std::size_t>(side);
  std::vector<bool> planted(frames.size());
  for (const Contact& contact : contacts) {
    if (contact.side != side) continue;
    const std::vector<std::size_t> members = frames_of(frames, contact);
    const auto stray = [&](std::size_t i) {
      return horizontal(frames[i].toes[foot] - frames[i].source_toes[foot]);
    };
    glm::dvec3 offset(0);
    for (const std::size_t i : members) offset += stray(i) / static_cast<double>(members.size());
    for (const std::size_t i : members) {
      plan[i].shifts[foot] =
          offset - stray(i) + y_axis * (body.toe_height - frames[i].toes[foot].y);
      planted[i] = true;
    }
  }
  for (std::ptrdiff_t frame = 0; frame < std::ssize(frames); ++frame) {
    if (planted[frame]) continue;
    // The nearest planted frame on each side. In a short swing, one hands over to the other.
    std::array<double, 2> apart = {ease_seconds, ease_seconds};
    std::array<glm::dvec3, 2> ends = {glm::dvec3(0), glm::dvec3(0)};
    for_each_near(frames, frame, ease_seconds, loops, [&](std::ptrdiff_t other, double seconds) {
      const std::size_t way = std::signbit(seconds) ? 0 : 1;
      if (!planted[other] || std::abs(seconds) >= apart[way]) return;
      apart[way] = std::abs(seconds);
      ends[way] = plan[other].shifts[foot];
    });
    const double span = std::clamp(apart[0] + apart[1], 1e-9, ease_seconds);
    glm::dvec3& shift = plan[frame].shifts[foot];
    shift =
        ends[0] * (1 - smoothstep(apart[0] / span)) + ends[1] * (1 - smoothstep(apart[1] / span));
    // A longer foot or a shorter shin must not drag the toe through the floor.
    const double lowest = body.toe_height + std::min(frames[frame].source_toes[foot].y, 0.0);
    shift.y = std::max(shift.y, lowest - frames[frame].toes[foot].y);
  }
}

double drop_needed(const Body& body, const LegFrame& frame, const FootCorrection& correction) {
  double drop = 0;
  for (const Side side : both_sides) {
    const auto foot = static_cast<std::size_t>(side);
    const auto at = [&](Limb part) { return body.reference.position(body.roles(side, part)); };
    const double length = glm::distance(at(Limb::upper_leg), at(Limb::lower_leg)) +
                          glm::distance(at(Limb::lower_leg), at(Limb::foot));
    const glm::dvec3 leg = frame.hips[foot] - frame.ankles[foot],
                     wanted = leg - correction.shifts[foot];
    const double reach = std::max(longest_reach * length, glm::length(leg));
    const double flat = glm::length(horizontal(wanted));
    // Lowering does little for a leg that lies along the ground.
    if (wanted.y < 0.3 * reach) continue;
    drop = std::max(
        drop, wanted.y - std::sqrt(std::max(reach * reach - flat * flat, 0.09 * reach * reach)));
  }
  return drop;
}

/// The largest need nearby, then a mean over the same window: smooth, and never less than needed.
std::vector<double> smooth_envelope(const std::vector<LegFrame>& frames, bool loops,
                                    const std::vector<double>& needed) {
  const std::ptrdiff_t count = std::ssize(frames);
  std::vector<double> widened(count), smooth(count);
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    for_each_near(frames, i, pelvis_ease_seconds, loops, [&](std::ptrdiff_t other, double) {
      widened[i] = std::max(widened[i], needed[other]);
    });
  }
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    double sum = 0, total = 0;
    for_each_near(frames, i, pelvis_ease_seconds, loops, [&](std::ptrdiff_t other, double seconds) {
      const double weight = 1 - smoothstep(std::abs(seconds) / pelvis_ease_seconds);
      sum += widened[other] * weight;
      total += weight;
    });
    smooth[i] = sum / total;
  }
  return smooth;
}

std::vector<double> plan_lifts(const Body& body, const std::vector<LegFrame>& frames, bool loops) {
  const double give = skin_give * body.leg_length;
  const auto is_under_floor = [&](const LegFrame& frame) {
    return frame.source_trunk_height < -give;
  };
  std::vector<double> needed(frames.size());
  if (!body.is_grounded || std::ranges::any_of(frames, is_under_floor)) return needed;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    needed[i] = std::max(-give - frames[i].trunk_height, 0.0);
  }
  return smooth_envelope(frames, loops, needed);
}

/// How far to bend a knee about its hinge, for the ankle to be at a distance from the hip.
double knee_turn(const glm::dvec3& thigh, const glm::dvec3& shin, const glm::dvec3& hinge,
                 double distance) {
  const auto across = [&](const glm::dvec3& bone) { return bone - hinge * glm::dot(bone, hinge); };
  const glm::dvec3 upper = across(thigh), lower = across(shin);
  const double bend = std::atan2(glm::dot(glm::cross(upper, lower), hinge), glm::dot(upper, lower));
  const double along = glm::dot(thigh + shin, hinge);
  const double cosine =
      (distance * distance - along * along - glm::dot(upper, upper) - glm::dot(lower, lower)) /
      std::max(2 * glm::length(upper) * glm::length(lower), 1e-18);
  const double wanted = std::acos(std::clamp(cosine, -1.0, 1.0));
  if (bend >= 0) return wanted - bend;
  if (wanted <= -bend || bend < -glm::radians(20.0)) return -wanted - bend;
  // A knee that is a little overstretched goes over to bending forward, without a jump.
  return std::min(wanted - bend, 4 * (wanted + bend));
}

void reach(const Body& body, Side side, const glm::dvec3& goal, TargetPose& pose) {
  const int hip = body.roles(side, Limb::upper_leg), knee = body.roles(side, Limb::lower_leg);
  const int ankle = body.roles(side, Limb::foot);
  const glm::dvec3 thigh = pose.positions[knee] - pose.positions[hip];
  const glm::dvec3 shin = pose.positions[ankle] - pose.positions[knee];
  const glm::dvec3 wanted = goal - pose.positions[hip];
  // A bent knee shows its hinge; a straight one has that of the T-pose.
  const glm::dvec3 side_axis = pose.rotations[hip] * (glm::conjugate(body.t_pose[hip]) * x_axis);
  const glm::dvec3 shown = glm::cross(direction(thigh), direction(shin));
  const glm::dvec3 hinge = direction(side_axis * 0.3 + shown * glm::dot(shown, side_axis));
  const glm::dquat bend = glm::angleAxis(knee_turn(thigh, shin, hinge, glm::length(wanted)), hinge);
  const glm::dquat foot = pose.rotations[ankle];
  turn_subtree(body.reference, knee, bend, pose);
  turn_subtree(body.reference, hip, shortest_arc(thigh + bend * shin, wanted), pose);
  turn_subtree(body.reference, ankle, foot * glm::conjugate(pose.rotations[ankle]), pose);
}

}  // namespace

std::vector<FootCorrection> plan_feet(const Body& body, std::vector<LegFrame> frames,
                                      const std::vector<Contact>& contacts, bool loops) {
  const std::vector<double> lifts = plan_lifts(body, frames, loops);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    for (auto* pair : {&frames[i].hips, &frames[i].ankles, &frames[i].toes}) {
      for (glm::dvec3& point : *pair) point.y += lifts[i];
    }
  }
  std::vector<FootCorrection> plan(frames.size());
  for (const Side side : both_sides) plan_foot(body, frames, contacts, loops, side, plan);
  std::vector<double> drops(frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i) drops[i] = drop_needed(body, frames[i], plan[i]);
  drops = smooth_envelope(frames, loops, drops);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    plan[i].pelvis_drop = drops[i] - lifts[i];
    for (glm::dvec3& shift : plan[i].shifts) shift.y += lifts[i];
  }
  return plan;
}

void plant_feet(const Body& body, const FootCorrection& correction, TargetPose& pose) {
  std::array<glm::dvec3, 2> goals = correction.shifts;
  for (const Side side : both_sides) {
    goals[static_cast<std::size_t>(side)] += pose.positions[body.roles(side, Limb::foot)];
  }
  shift_joint(body.reference, body.roles[Trunk::hips], -y_axis * correction.pelvis_drop, pose);
  for (const Side side : both_sides) reach(body, side, goals[static_cast<std::size_t>(side)], pose);
}

}  // namespace animkiln::importers
