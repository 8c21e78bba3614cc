#include <algorithm>
#include <cmath>

#include "runtime/src/ik/long_chain.h"
#include "runtime/src/math/portable.h"

namespace animkiln::detail {
namespace {

constexpr float fade_start = radians(120);
/// The cosine of the elevation above which a target has too little of a bearing to turn to.
constexpr float overhead = 0.34F;

/// Yaw and pitch.
Vec2 bearing_of(Vec3 v) {
  return {portable::atan2(v.x, v.z), portable::atan2(v.y, std::sqrt(v.x * v.x + v.z * v.z))};
}

Quat rotation_to(Vec2 bearing) {
  return from_axis_angle({0, 1, 0}, bearing.x) * from_axis_angle({1, 0, 0}, -bearing.y);
}

Vec2 turn_toward(Vec2 from, Vec3 toward, float limit) {
  if (normalize(toward) == Vec3{}) return {};
  const Vec2 to = bearing_of(toward);
  const float yaw = std::remainder(to.x - from.x, 2 * pi);
  const float ahead = std::clamp((pi - std::abs(yaw)) / (pi - fade_start), 0.0F, 1.0F);
  const float level = std::min(portable::cos(to.y) / overhead, 1.0F);
  const Vec2 turn{yaw * ahead * level, (to.y - from.y) * lerp(1, ahead, level)};
  const float size = std::sqrt(dot(turn, turn));
  return limit > 0 && size > limit ? turn * (limit / size) : turn;
}

}  // namespace

void look_upright(const Model& model, std::span<Matrix> pose, const JointPath& path, Vec3 forward,
                  Vec3 target, float limit, float weight) {
  const PoseEditor editor(model.subtree_ends(), pose);
  const std::size_t head = path.joints[path.size - 1];
  const Vec2 animated = bearing_of(transform_vector(pose[head], forward));
  Vec2 reached = animated;
  // Each turn moves the head, so the whole is worked out anew for each joint.
  for (std::size_t i = 0; i < path.size; ++i) {
    const float share = weight * static_cast<float>(i + 1) / static_cast<float>(path.size);
    const Vec2 next =
        animated + turn_toward(animated, target - editor.position(head), limit) * share;
    if (!is_finite(next)) return;
    editor.turn(path.joints[i], normalize(rotation_to(next) * inverse(rotation_to(reached))));
    reached = next;
  }
}

}  // namespace animkiln::detail
