#include "runtime/src/ik/reach_queue.h"

#include <cmath>

// The usual case of `solve_two_bone`: a bent chain at full weight, with its target and its pole
// well clear of its root and its axis. Then each bone simply takes its frame, made of its direction
// and the hinge, to a new one. That needs no branch, so the compiler spreads it over lanes.
namespace animkiln::detail {
namespace {

// Below this sine, or this share of a length, a direction is too rough to be an axis of a frame.
constexpr float clear_enough = 0.03F;
// Squared lengths between these neither vanish nor overflow when they are multiplied.
constexpr float least_squared = 1e-12F;
constexpr float most_squared = 1e12F;

struct Frame {
  Vec3 bone;
  Vec3 hinge;
  Vec3 origin;
};

inline int in_range(float squared) {
  return static_cast<int>(squared > least_squared) & static_cast<int>(squared < most_squared);
}

inline Vec3 unit(Vec3 v) { return v * (1 / length(v)); }

template <class Motions>
inline void carry(Frame from, Frame to, Motions& motions, std::size_t lane) {
  const Vec3 third = cross(from.bone, from.hinge);
  const Vec3 new_third = cross(to.bone, to.hinge);
  const Vec3 x = from.bone * to.bone.x + from.hinge * to.hinge.x + third * new_third.x;
  const Vec3 y = from.bone * to.bone.y + from.hinge * to.hinge.y + third * new_third.y;
  const Vec3 z = from.bone * to.bone.z + from.hinge * to.hinge.z + third * new_third.z;
  motions.rows[0].set(lane, x);
  motions.rows[1].set(lane, y);
  motions.rows[2].set(lane, z);
  motions.offset.set(
      lane, to.origin - Vec3{dot(x, from.origin), dot(y, from.origin), dot(z, from.origin)});
}

}  // namespace

Matrix ReachQueue::Motions::operator[](std::size_t lane) const {
  return {{{rows[0].x[lane], rows[0].y[lane], rows[0].z[lane], offset.x[lane]},
           {rows[1].x[lane], rows[1].y[lane], rows[1].z[lane], offset.y[lane]},
           {rows[2].x[lane], rows[2].y[lane], rows[2].z[lane], offset.z[lane]}}};
}

void ReachQueue::add(const PoseEditor& pose, Chain chain, Vec3 target, Vec3 pole, float weight) {
  if (weight < 1) {
    pose.reach(chain, target, pole, weight);
    return;
  }
  poses_[count_] = pose;
  chains_[count_] = chain;
  root_.set(count_, pose.position(chain[0]));
  middle_.set(count_, pose.position(chain[1]));
  end_.set(count_, pose.position(chain[2]));
  target_.set(count_, target);
  pole_.set(count_, pole);
  ++count_;
}

void ReachQueue::flush() {
  solve();
  for (std::size_t lane = 0; lane < count_; ++lane) {
    if (solved_[lane] != 0) {
      poses_[lane].move_bones(chains_[lane], upper_[lane], lower_[lane]);
    } else {
      poses_[lane].reach(chains_[lane], target_[lane], pole_[lane], 1);
    }
  }
  count_ = 0;
}

void ReachQueue::solve() {
  const std::size_t count = count_ < capacity ? count_ : capacity;
  for (std::size_t lane = 0; lane < count; ++lane) {
    const Vec3 root = root_[lane];
    const Vec3 upper = middle_[lane] - root;
    const Vec3 lower = end_[lane] - middle_[lane];
    const Vec3 to_target = target_[lane] - root;
    const Vec3 to_pole = pole_[lane] - root;
    const float upper_length = length(upper);
    const float lower_length = length(lower);
    const float longest = upper_length + lower_length;
    const float wanted = length(to_target);

    const Vec3 axis = to_target * (1 / wanted);
    const Vec3 crossed = cross(upper, lower);
    const Vec3 new_crossed = cross(to_pole, axis);
    const Vec3 new_hinge = unit(new_crossed);
    const Vec3 side = cross(axis, new_hinge);

    // The triangle, with the chain's length as 1. Heron's height is exactly 0 out of reach.
    const float excess = (upper_length - lower_length) / longest;
    const float short_by = 1 - wanted / longest;
    const float reach = 1 - (short_by + std::abs(short_by)) / 2;
    const float along = (reach * reach + excess) / (2 * reach);
    const float height =
        std::sqrt((1 - reach) * (1 + reach) * (reach - excess) * (reach + excess)) / (2 * reach);
    const Vec3 new_upper = unit(axis * along + side * height);
    const Vec3 new_lower = unit(axis * (reach - along) - side * height);

    const Vec3 hinge = unit(crossed);
    carry({upper * (1 / upper_length), hinge, root}, {new_upper, new_hinge, root}, upper_, lane);
    carry({lower * (1 / lower_length), hinge, middle_[lane]},
          {new_lower, new_hinge, root + new_upper * upper_length}, lower_, lane);

    solved_[lane] = in_range(dot(upper, upper)) & in_range(dot(lower, lower)) &
                    in_range(dot(to_target, to_target)) & in_range(dot(to_pole, to_pole)) &
                    static_cast<int>(length(crossed) > clear_enough * upper_length * lower_length) &
                    static_cast<int>(length(new_crossed) > clear_enough * length(to_pole)) &
                    static_cast<int>(reach > std::abs(excess) + clear_enough);
  }
}

}  // namespace animkiln::detail
