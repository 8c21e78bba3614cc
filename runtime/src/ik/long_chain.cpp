#include "runtime/src/ik/long_chain.h"

#include <algorithm>
#include <cmath>

#include "runtime/src/math/portable.h"

namespace animkiln::detail {
namespace {

constexpr int most_iterations = 32;
// As shares of the chain's length.
constexpr float chain_damping = 0.05F;
constexpr float longest_step = 0.1F;
constexpr float close_enough = 1e-5F;
/// The whole bend that a straight chain starts from, in radians.
constexpr float nudge_bend = 0.4F;

/// Its vectors are in model space, with the bones above it as they are animated.
struct Bone {
  Vec3 animated;  ///< A direction, as are the next three.
  Vec3 direction;
  Vec3 rest;
  Vec3 hinge;  ///< Zero for a cone.
  float length = 0;
  float min = 0;
  float max = pi;
  float angle = 0;  ///< About the hinge, from rest.
  Quat onto_hinge;  ///< Takes the animated direction to the rest direction, with its twist.

  Quat total;  ///< Its turn with those of the bones above.
  Vec3 head;
  /// The turns that it may make in this iteration, and how each moves the chain's end.
  std::array<Vec3, 2> axes;
  std::array<Vec3, 2> effects;
  bool at_limit = false;  ///< The first axis leads past it.

  bool is_hinge() const { return hinge != Vec3{}; }
  Quat swing() const {
    return is_hinge() ? from_axis_angle(hinge, angle) * onto_hinge
                      : rotation_between(animated, direction);
  }

  void turn_by(Vec3 turn) {
    if (is_hinge()) {
      angle = std::clamp(angle + dot(turn, hinge), min, max);
      direction = rotate(from_axis_angle(hinge, angle), rest);
      return;
    }
    direction = normalize(direction + cross(turn, direction), direction);
    if (dot(direction, rest) >= portable::cos(max)) return;
    const Vec3 outward = normalize(direction - rest * dot(direction, rest), perpendicular(rest));
    direction = rest * portable::cos(max) + outward * portable::sin(max);
  }

  void choose_axes() {
    constexpr float slack = 1e-4F;
    if (is_hinge()) {
      at_limit = angle >= max - slack || angle <= min + slack;
      axes = {angle <= min + slack ? -hinge : hinge, {}};
      if (max - min <= 2 * slack) axes[0] = {};
      return;
    }
    const Vec3 outward = cross(rest, direction);
    at_limit =
        max < pi && portable::atan2(animkiln::length(outward), dot(rest, direction)) >= max - slack;
    axes[0] = dot(outward, outward) > 1e-8F ? normalize(outward) : perpendicular(direction);
    axes[1] = cross(direction, axes[0]);
    if (max <= slack) axes = {};
  }
};

Bone make_bone(const Model& model, std::span<const Matrix> pose, std::size_t joint,
               std::size_t child, const ChainGoal& goal) {
  const Vec3 span = pose[child].position() - pose[joint].position();
  const int parent = model.parents()[joint];
  const Matrix rest = (parent < 0 ? Matrix{} : pose[parent]) * to_matrix(model.rest(joint));
  Bone bone{.animated = normalize(span, {0, 1, 0}), .length = length(span)};
  bone.direction = bone.animated;
  bone.rest = normalize(transform_vector(rest, transform_vector(inverse(pose[joint]), span)),
                        bone.animated);
  if (goal.cone > 0) bone.max = std::min(goal.cone, pi);
  if (const auto found = std::ranges::find(goal.limited_joints, joint);
      found != goal.limited_joints.end()) {
    const JointLimit& limit = goal.limits[found - goal.limited_joints.begin()];
    // A mirror reverses the sense of a turn.
    const float sense =
        dot(cross(rest.column(0), rest.column(1)), rest.column(2)) < 0 ? -1.0F : 1.0F;
    bone.hinge = normalize(transform_vector(rest, limit.hinge)) * sense;
    bone.min = limit.min;
    bone.max = limit.max;
  }
  if (bone.length == 0) bone = {bone.animated, bone.animated, bone.animated, {}, 0, 0, 0};
  if (bone.is_hinge()) {
    const auto across = [&](Vec3 v) { return v - bone.hinge * dot(v, bone.hinge); };
    bone.angle = portable::atan2(dot(cross(bone.rest, bone.animated), bone.hinge),
                                 dot(across(bone.rest), across(bone.animated)));
    const Quat back = from_axis_angle(bone.hinge, -bone.angle);
    bone.onto_hinge = rotation_between(rotate(back, bone.animated), bone.rest) * back;
  }
  bone.turn_by({});
  return bone;
}

class ChainSolver {
 public:
  ChainSolver(std::span<Bone> bones, Vec3 root) : bones_(bones), root_(root) {
    for (const Bone& bone : bones) length_ += bone.length;
    place();
  }

  void solve(Vec3 target, Vec3 pole) {
    if (!(length_ > 0)) return;
    target = root_ + normalize(target - root_) * std::min(distance(target, root_), length_);
    nudge(target, pole);
    for (int i = 0; i < most_iterations && distance(target, end_) > close_enough * length_; ++i) {
      const Vec3 error = target - end_;
      step(normalize(error) * std::min(length(error) / length_, longest_step));
    }
  }

 private:
  void place() {
    Quat above;
    end_ = root_;
    for (Bone& bone : bones_) {
      bone.head = end_;
      bone.total = above = normalize(above * bone.swing());
      end_ += rotate(above, bone.animated) * bone.length;
    }
  }

  /// A straight chain has no way to shorten, so it is bowed a little toward the pole.
  void nudge(Vec3 target, Vec3 pole) {
    const float span = distance(end_, root_) / length_;
    const float need = std::clamp((span - 0.98F) * 50, 0.0F, 1.0F) *
                       std::clamp((span - distance(target, root_) / length_) * 20, 0.0F, 1.0F);
    if (need == 0 || bones_.size() < 2) return;
    const Vec3 line = normalize(end_ - root_);
    const Vec3 aim = normalize(target - root_, line);
    // The side that the pole is on once the chain points at the target.
    const Vec3 side = rotate(rotation_between(aim, line), cross(aim, pole - root_));
    const Vec3 axis =
        normalize(length(side) > 1e-4F * length_ ? side : cross(aim, line), perpendicular(line));
    const float bend = need * nudge_bend;
    bones_.front().turn_by(axis * (bend / 2));
    for (Bone& bone : bones_.subspan(1)) {
      const float share = bend / static_cast<float>(bones_.size() - 1);
      // A hinge at one end of its range bends the only way that it can.
      const bool is_stopped = bone.is_hinge() && (bone.angle <= bone.min || bone.angle >= bone.max);
      bone.turn_by(is_stopped ? bone.hinge * (bone.angle <= bone.min ? share : -share)
                              : axis * -share);
    }
    place();
  }

  /// Solves (J Jt + damping) y = error.
  Vec3 pull(Vec3 error) const {
    Matrix system = to_matrix({.scale = Vec3{1, 1, 1} * (chain_damping * chain_damping)});
    for (const Bone& bone : bones_) {
      for (const Vec3 effect : bone.effects) {
        const float parts[] = {effect.x, effect.y, effect.z};
        for (int row = 0; row < 3; ++row) {
          for (int column = 0; column < 3; ++column)
            system.rows[row][column] += parts[row] * parts[column];
        }
      }
    }
    return transform_vector(inverse(system), error);
  }

  /// `error` is in lengths of the chain.
  void step(Vec3 error) {
    Quat above;
    for (Bone& bone : bones_) {
      bone.choose_axes();
      for (std::size_t i = 0; i < bone.axes.size(); ++i) {
        Vec3 axis = bone.axes[i];
        // The shortest arc from the animated direction twists as its end moves sideways.
        if (!bone.is_hinge()) {
          axis -= bone.direction * (dot(axis, bone.animated) /
                                    std::max(1 + dot(bone.animated, bone.direction), 0.2F));
        }
        bone.effects[i] = cross(rotate(above, axis), (end_ - bone.head) / length_);
      }
      above = bone.total;
    }
    Vec3 force = pull(error);
    for (bool dropped = true; dropped;) {
      dropped = false;
      for (Bone& bone : bones_) {
        if (!bone.at_limit || !(dot(bone.effects[0], force) > 0)) continue;
        bone.effects[0] = {};
        dropped = true;
      }
      if (dropped) force = pull(error);
    }
    for (Bone& bone : bones_)
      bone.turn_by(bone.axes[0] * dot(bone.effects[0], force) +
                   bone.axes[1] * dot(bone.effects[1], force));
    place();
  }

  std::span<Bone> bones_;
  Vec3 root_;
  Vec3 end_;
  float length_ = 0;
};

}  // namespace

JointPath::JointPath(const Model& model, std::size_t first, std::size_t last) {
  for (std::size_t joint = last; size == 0 || joints[size - 1] != first;
       joint = model.parents()[joint])
    joints[size++] = static_cast<std::uint16_t>(joint);
  std::reverse(joints.begin(), joints.begin() + static_cast<std::ptrdiff_t>(size));
}

void reach_with_chain(const Model& model, std::span<Matrix> pose, const JointPath& path,
                      const ChainGoal& goal) {
  std::array<Bone, max_chain_bones> storage;
  const std::span<Bone> bones = std::span(storage).first(path.size - 1);
  for (std::size_t i = 0; i < bones.size(); ++i)
    bones[i] = make_bone(model, pose, path.joints[i], path.joints[i + 1], goal);
  ChainSolver(bones, pose[path.joints[0]].position()).solve(goal.target, goal.pole);
  if (!is_finite(bones.back().total)) return;

  const PoseEditor editor(model.subtree_ends(), pose);
  Quat above;
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const Quat total = normalize(above * slerp({}, bones[i].swing(), goal.weight));
    editor.turn(path.joints[i], normalize(total * inverse(above)));
    above = total;
  }
}

}  // namespace animkiln::detail
