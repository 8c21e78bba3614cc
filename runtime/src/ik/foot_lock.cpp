#include "runtime/src/ik/foot_lock.h"

#include <algorithm>

#include "runtime/src/pose/pose_offsets.h"

namespace animkiln::detail {
namespace {

constexpr float most_strain = 0.2F;
/// A lock that is this far off has been teleported, and is dropped.
constexpr float absurd_strain = 1;
constexpr float release_time = 0.2F;
/// A leg that falls this short of its lock lets go.
constexpr float most_slip = 0.003F;

/// Keeps the foot's rotation as far as the leg reaches, and beyond that lifts the heel.
void put_toe(const PoseEditor& pose, Chain leg, std::size_t toe, Vec3 goal) {
  const Vec3 hip = pose.position(leg[0]);
  const Vec3 knee = pose.position(leg[1]);
  const Vec3 ankle = pose.position(leg[2]);
  const Vec3 foot = pose.position(toe) - ankle;
  // A leg that is nearly straight would snap its knee, so it goes no further than it is animated.
  const float reach =
      std::max(0.99F * (distance(hip, knee) + distance(knee, ankle)), distance(hip, ankle));
  Vec3 target = goal - foot;
  constexpr int heel_steps = 4;
  for (int i = 0; i < heel_steps && distance(hip, target) > reach; ++i)
    target = goal + normalize(hip + normalize(target - hip) * reach - goal) * length(foot);
  target = hip + normalize(target - hip) * std::min(distance(hip, target), reach);
  const Quat carried = pose.reach(leg, target, knee + (target - ankle) / 2 + foot * 0.1F, 1);
  pose.turn(leg[2], rotation_between(foot, goal - pose.position(leg[2])) * inverse(carried));
}

}  // namespace

void FootLock::apply(const PoseEditor& pose, Chain leg, std::size_t toe, const Matrix& to_floor,
                     bool contact, float contact_height, double dt) {
  const Vec3 animated = pose.position(toe);
  if (phase == Phase::locked) {
    Vec3 held = transform_point(inverse(to_floor), spot);
    held.y = height;
    const Vec3 strain = held - animated;
    slope = dt > 0 ? (strain - offset) * (release_time / static_cast<float>(dt)) : slope;
    slope = normalize(slope) * std::min(length(slope), most_strain);
    offset = strain;
    if (!(length(strain) < absurd_strain)) {
      *this = {};
    } else if (!contact || length(strain) > most_strain) {
      phase = Phase::strained;
    }
  } else {
    released = std::min(released + static_cast<float>(dt) / release_time, 1.0F);
  }
  const Vec3 goal =
      animated + Vec3{decayed(offset.x, slope.x, released), decayed(offset.y, slope.y, released),
                      decayed(offset.z, slope.z, released)};
  if (goal != animated) put_toe(pose, leg, toe, goal);
  const Vec3 shown = pose.position(toe);
  if (phase == Phase::locked && distance(shown, goal) > most_slip) phase = Phase::strained;

  // One that was strained takes hold again once it has caught up.
  if (phase == Phase::unposed || (phase == Phase::strained && (!contact || released == 1)))
    phase = Phase::free;
  if (phase != Phase::free || !contact || shown.y > contact_height) return;
  *this = {Phase::locked, transform_point(to_floor, shown), shown.y, shown - animated, {}, 0};
  if (!is_finite(spot)) *this = {};
}

}  // namespace animkiln::detail
