#include <animkiln/ik_solvers.h>

#include <algorithm>

#include "runtime/src/math/portable.h"

namespace animkiln {
namespace {

// A chain bent by less than this sine has no plane worth keeping: compression noise would choose
// it.
constexpr float straight_sine = 0.01F;
// Lengths below this share of the chain's have no direction.
constexpr float negligible = 1e-6F;

Quat unit_quat(Vec3 axis, float w) {
  const float scale = 1 / std::sqrt(dot(axis, axis) + w * w);
  return {axis.x * scale, axis.y * scale, axis.z * scale, w * scale};
}

// `rotation_between` for unit vectors, quicker away from half turns.
Quat arc(Vec3 from, Vec3 to) {
  const float cosine = dot(from, to);
  return cosine > -0.9F ? unit_quat(cross(from, to), 1 + cosine) : rotation_between(from, to);
}

// The turn about a unit axis between two unit vectors at right angles to it.
Quat twist(Vec3 axis, Vec3 from, Vec3 to) {
  const float cosine = dot(from, to);
  const float sine = dot(cross(from, to), axis);
  return cosine > 0 ? unit_quat(axis * sine, 1 + cosine) : unit_quat(axis * (1 - cosine), sine);
}

Vec3 across(Vec3 v, Vec3 axis) { return v - axis * dot(v, axis); }

Quat weighted(Quat rotation, float weight) {
  if (!is_finite(rotation)) return {};
  return weight < 1 ? slerp({}, rotation, weight) : rotation;
}

// The unit vector, at right angles to the axis, along which the middle joint leaves it.
Vec3 bend_side(Vec3 axis, Vec3 to_pole, Vec3 upper, Vec3 to_end) {
  const Vec3 side = across(to_pole, axis);
  const float squared = dot(side, side);
  if (squared > 1e-8F * dot(to_pole, to_pole) && squared > 1e-30F) {
    // Projected twice, because once leaves a pole near the axis askew.
    return across(side * (1 / std::sqrt(squared)), axis);
  }
  const Vec3 kept = across(rotate(rotation_between(to_end, axis), upper), axis);
  return dot(kept, kept) > 1e-8F ? normalize(across(kept, axis)) : perpendicular(axis);
}

}  // namespace

TwoBoneRotations solve_two_bone(Vec3 root, Vec3 middle, Vec3 end, Vec3 target, Vec3 pole,
                                float weight) {
  if (!(weight > 0) || !is_finite(target) || !is_finite(pole)) return {};
  const float upper_length = distance(middle, root);
  const float lower_length = distance(end, middle);
  const float longest = upper_length + lower_length;
  if (!std::isfinite(longest)) return {};
  if (std::min(upper_length, lower_length) <= negligible * longest) {
    return {weighted(rotation_between(end - root, target - root), weight), {}};
  }
  const Vec3 upper = (middle - root) * (1 / upper_length);
  const Vec3 lower = (end - middle) * (1 / lower_length);

  const float wanted = distance(target, root);
  const Vec3 axis = wanted > negligible * longest ? (target - root) * (1 / wanted)
                                                  : normalize(end - root, perpendicular(upper));
  const Vec3 side = bend_side(axis, pole - root, upper, end - root);

  // The triangle to make, with the chain's length as 1. Heron's height is exactly 0 out of reach.
  const float excess = (upper_length - lower_length) / longest;
  const float reach = std::clamp(wanted / longest, std::max(std::abs(excess), negligible), 1.0F);
  const float along = (reach * reach + excess) / (2 * reach);
  const float height =
      std::sqrt((1 - reach) * (1 + reach) * (reach - excess) * (reach + excess)) / (2 * reach);
  const Vec3 new_upper = normalize(axis * along + side * height);
  const Vec3 new_lower = normalize(axis * (reach - along) - side * height);

  // The upper bone twists to bring its hinge into the new plane, so the middle joint only bends.
  Quat upper_turn = arc(upper, new_upper);
  const Vec3 hinge = cross(upper, lower);
  if (const float sine = length(hinge); sine > straight_sine) {
    upper_turn =
        twist(new_upper, rotate(upper_turn, hinge * (1 / sine)), cross(side, axis)) * upper_turn;
  }
  const Quat lower_turn = arc(lower, rotate(inverse(upper_turn), new_lower));
  return {weighted(upper_turn, weight), weighted(lower_turn, weight)};
}

Quat solve_look_at(Vec3 position, Vec3 forward, Vec3 target, float limit, float weight) {
  if (!(weight > 0) || std::isnan(limit) || !is_finite(target - position) || !is_finite(forward)) {
    return {};
  }
  const Quat whole = rotation_between(forward, target - position);
  const Vec3 axis{whole.x, whole.y, whole.z};
  const float angle = 2 * detail::portable::atan2(length(axis), whole.w);
  const float allowed = (limit > 0 ? std::min(angle, limit) : angle) * std::min(weight, 1.0F);
  return allowed < angle ? from_axis_angle(axis, allowed) : whole;
}

}  // namespace animkiln
