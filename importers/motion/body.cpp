#include "importers/motion/body.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "importers/compress/compress.h"
#include "importers/motion/frames.h"
#include "importers/motion/hierarchy.h"
#include "importers/motion/rotation.h"
#include "importers/motion/t_pose.h"

namespace animkiln::importers {
namespace {

using source::Humanoid;
using source::Role;

constexpr double quarter_turn = std::numbers::pi / 2;

/// Where a humanoid's joints are in one pose.
struct Figure {
  Humanoid roles;
  std::vector<glm::dmat4> matrices;

  glm::dvec3 at(Role role) const { return matrices[roles[role]][3]; }
  glm::dvec3 middle(Limb part) const {
    return (at({Side::left, part}) + at({Side::right, part})) / 2.0;
  }
  glm::dvec3 across(Limb part) const {
    return direction(at({Side::left, part}) - at({Side::right, part}));
  }
  glm::dvec3 bone(Side side, Limb from, Limb to) const { return at({side, to}) - at({side, from}); }

  glm::dvec3 up() const { return direction(at(Trunk::head) - middle(Limb::upper_leg)); }
  glm::dvec3 left() const { return direction(across(Limb::upper_leg) + across(Limb::upper_arm)); }

  double leg_length() const {
    double sum = 0;
    for (const Side side : both_sides) {
      sum += glm::length(bone(side, Limb::upper_leg, Limb::lower_leg)) +
             glm::length(bone(side, Limb::lower_leg, Limb::foot));
    }
    return sum / 2;
  }

  double lowest_toe(const glm::dquat& frame) const {
    const bool has_toes = roles(Side::left, Limb::toes) >= 0 && roles(Side::right, Limb::toes) >= 0;
    const Limb toe = has_toes ? Limb::toes : Limb::foot;
    return std::min((frame * at({Side::left, toe})).y, (frame * at({Side::right, toe})).y);
  }

  bool is_grounded(const glm::dquat& frame) const {
    const double height = lowest_toe(frame) / leg_length();
    return height > -0.08 && height < 0.4;
  }

  /// Some BVH files rest with every bone along one axis, which is no body at all.
  bool stands() const {
    return std::all_of(both_sides.begin(), both_sides.end(), [&](Side side) {
      return glm::dot(direction(bone(side, Limb::upper_leg, Limb::foot)), up()) < -0.5 &&
             glm::dot(direction(bone(side, Limb::upper_arm, Limb::hand)), up()) < 0.7;
    });
  }
};

Figure figure_of(const source::Model& model, const Humanoid& roles, const source::Pose& pose) {
  return {roles, model_matrices(model, pose)};
}

/// The quarter turns that bring `up` nearest to +Y, and then `left` nearest to +X.
glm::dquat round_to_axes(const glm::dvec3& up, const glm::dvec3& left) {
  const glm::dvec3 size = glm::abs(up);
  const int axis = size.y >= std::max(size.x, size.z) ? 1 : size.z >= size.x ? 2 : 0;
  glm::dvec3 rounded(0);
  rounded[axis] = std::copysign(1.0, up[axis]);
  const glm::dquat tilt = shortest_arc(rounded, y_axis);
  const glm::dvec3 side = tilt * left;
  return about_y(std::round(std::atan2(side.z, side.x) / quarter_turn) * quarter_turn) * tilt;
}

glm::dquat frame_of(const Figure& figure) { return round_to_axes(figure.up(), figure.left()); }

/// Where the trunk points on average in a model's own clips.
glm::dvec3 up_in_motion(const source::Model& model, const Humanoid& roles) {
  glm::dvec3 sum(0);
  for (const source::Clip& clip : model.clips) {
    if (clip.additive) continue;
    for (const double share : {0.1, 0.5, 0.9}) {
      sum += figure_of(model, roles, pose_at(model, clip, share * clip.duration)).up();
    }
  }
  return sum;
}

/// A rig that rests lying down is Z-up only if it moves that way too.
glm::dquat choose_frame(const source::Model& model, const Figure& rest) {
  const bool stands = rest.stands();
  const glm::dquat frame = frame_of(rest);
  if (stands && (frame * y_axis).y > 0.5) return frame;
  const glm::dvec3 moving_up = up_in_motion(model, rest.roles);
  if (!stands) return round_to_axes(moving_up, x_axis);
  return moving_up.y > (frame * moving_up).y ? no_rotation : frame;
}

/// The bind pose, brought into the model's space and unit.
std::optional<source::Pose> bind_pose(const source::Model& model, const Figure& rest,
                                      const glm::dquat& frame) {
  const std::vector<std::optional<glm::dmat4>> bind = bind_matrices(model);
  if (bind.empty()) return std::nullopt;
  // The hips need not be in the skin, but the limbs must.
  const Humanoid& roles = rest.roles;
  Figure bound{roles, std::vector<glm::dmat4>(bind.size(), glm::dmat4(1))};
  for (std::size_t joint = 0; joint < bind.size(); ++joint) {
    const source::Joint& own = model.joints[joint];
    const glm::dmat4 parent = own.parent < 0 ? glm::dmat4(1) : bound.matrices[own.parent];
    bound.matrices[joint] = bind[joint].value_or(parent * to_matrix(own.rest));
  }
  for (const Side side : both_sides) {
    if (!bind[roles(side, Limb::upper_leg)] || !bind[roles(side, Limb::upper_arm)]) return {};
  }
  const double unit = rest.leg_length() / bound.leg_length();
  if (!std::isnormal(unit) || !bound.stands()) return std::nullopt;

  const glm::dquat turn = glm::conjugate(frame) * frame_of(bound);
  const glm::dmat4 to_model(glm::mat3_cast(turn) * unit);
  source::Pose pose = pose_as_bound(model, bind, to_model, roles[Trunk::hips]);
  // A mesh's origin need not be the model's, so the rest pose has the last word on where it stands.
  const Figure posed = figure_of(model, roles, pose);
  const double leg = rest.leg_length();
  glm::dvec3 shift = frame * (rest.middle(Limb::upper_leg) - posed.middle(Limb::upper_leg));
  const bool is_alike =
      glm::distance(rest.middle(Limb::foot) - rest.middle(Limb::upper_leg),
                    posed.middle(Limb::foot) - posed.middle(Limb::upper_leg)) < 0.01 * leg;
  if (posed.is_grounded(frame) && !(is_alike && rest.is_grounded(frame))) return pose;
  shift.y = rest.lowest_toe(frame) - posed.lowest_toe(frame);
  const int hips = roles[Trunk::hips];
  pose.joints[hips].position = ReferencePose(model, pose, frame).local_position(hips, shift);
  return pose;
}

/// Turns a pose about its hips, so that it stands upright in the frame and faces exactly forward.
void square_up(const source::Model& model, const Humanoid& roles, const glm::dquat& frame,
               source::Pose& pose) {
  const Figure figure = figure_of(model, roles, pose);
  const glm::dquat rounded = round_to_axes(frame * figure.up(), frame * figure.left());
  const glm::dvec3 left = rounded * frame * figure.left();
  double yaw = std::atan2(left.z, left.x);
  if (std::abs(yaw) < glm::radians(3.0)) yaw = 0;  // A rig need not be quite symmetric.
  std::vector<glm::dquat> rotations(model.joints.size(), no_rotation);
  const int hips = roles[Trunk::hips];
  rotations[hips] = about_y(yaw) * rounded;
  pose.joints[hips].rotation = ReferencePose(model, pose, frame).local_rotation(hips, rotations);
}

}  // namespace

double Body::heel_lift(Side side) const {
  const int foot = roles(side, Limb::foot);
  return (t_pose[foot] * (reference.position(foot) - reference.position(toe(side)))).y;
}

glm::dvec3 Body::pelvis(const std::vector<glm::dvec3>& positions) const {
  return (positions[roles(Side::left, Limb::upper_leg)] +
          positions[roles(Side::right, Limb::upper_leg)]) /
         2.0;
}

glm::dvec3 Body::reference_pelvis() const {
  return (reference.position(roles(Side::left, Limb::upper_leg)) +
          reference.position(roles(Side::right, Limb::upper_leg))) /
         2.0;
}

Body make_body(const source::Model& model, const Humanoid& roles,
               const std::optional<source::Pose>& given) {
  const Figure rest = figure_of(model, roles, rest_pose(model));
  const glm::dquat frame = choose_frame(model, rest);
  const std::optional<source::Pose> bind = bind_pose(model, rest, frame);
  source::Pose pose = given ? *given : bind ? *bind : rest_pose(model);
  if (!given && !bind && !rest.stands() && !model.clips.empty()) {
    pose = pose_at(model, model.clips.front(), 0);
  }
  square_up(model, roles, frame, pose);

  const Figure figure = figure_of(model, roles, pose);
  Body body{roles,
            frame,
            ReferencePose(model, std::move(pose), frame),
            figure.leg_length(),
            bind.has_value(),
            figure.is_grounded(frame)};
  body.toe_height = figure.lowest_toe(frame);
  if (!body.is_grounded) body.toe_height = (body.has_toes() ? 0.02 : 0.1) * body.leg_length;
  body.t_pose = find_t_pose(body);
  return body;
}

Body make_body(const source::Model& model, const Humanoid& roles,
               const std::optional<source::Pose>& given, const source::Clip& clip) {
  Body body = make_body(model, roles, given);
  if (given || body.is_skinned || !has_calibration_frame(model, roles, clip)) return body;
  return make_body(model, roles, pose_at(model, clip, 0));
}

bool has_calibration_frame(const source::Model& model, const Humanoid& roles,
                           const source::Clip& clip) {
  const double interval = 1 / frame_rate(clip);
  if (!(clip.duration > 1.5 * interval)) return false;
  const auto frame = [&](int number) {
    return figure_of(model, roles, pose_at(model, clip, number * interval));
  };
  const Figure first = frame(0), second = frame(1), third = frame(2);
  double jump = 0, next = 0;
  for (const Side side : both_sides) {
    const auto upper = [&](const Figure& f) {
      return f.bone(side, Limb::upper_arm, Limb::lower_arm);
    };
    const auto lower = [&](const Figure& f) { return f.bone(side, Limb::lower_arm, Limb::hand); };
    const glm::dvec3 outward = first.left() * (side == Side::left ? 1.0 : -1.0);
    if (angle_between(upper(first), outward) > glm::radians(55.0) ||
        angle_between(upper(first), lower(first)) > glm::radians(45.0)) {
      return false;
    }
    jump = std::max({jump, angle_between(upper(first), upper(second)),
                     angle_between(lower(first), lower(second))});
    next = std::max({next, angle_between(upper(second), upper(third)),
                     angle_between(lower(second), lower(third))});
  }
  return first.stands() && jump > glm::radians(20.0) && next < 0.25 * jump;
}

void skip_calibration_frame(source::Clip& clip) {
  clip.rate = frame_rate(clip);
  const double second = 1 / clip.rate;
  std::erase_if(clip.steps, [&](double step) { return step < 1.01 * second; });
  clip.sample = [inner = std::move(clip.sample), from = second * (1 + 1e-6)](
                    double time, source::Pose& pose) { inner(std::max(time, from), pose); };
}

}  // namespace animkiln::importers
