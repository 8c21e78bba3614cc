#include "importers/motion/t_pose.h"

#include <cmath>
#include <optional>

#include "importers/motion/rotation.h"

namespace animkiln::importers {
namespace {

class TPoser {
 public:
  explicit TPoser(const Body& body) : body_(body), turns_(body.reference.size()) {}

  std::vector<glm::dquat> solve() {
    for (const Side side : both_sides) {
      pose_arm(side);
      pose_leg(side);
    }
    std::vector<glm::dquat> turns(turns_.size());
    for (int joint = 0; joint < std::ssize(turns); ++joint) {
      const int parent = body_.reference.parent(joint);
      turns[joint] = turns_[joint].value_or(parent < 0 ? no_rotation : turns[parent]);
    }
    return turns;
  }

 private:
  glm::dvec3 bone(int from, int to) const {
    return body_.reference.position(to) - body_.reference.position(from);
  }

  /// Carries a bone along with its parent, and then swings it to a direction.
  glm::dquat swing(int joint, int child, const glm::dquat& parent, const glm::dvec3& wanted) {
    return *(turns_[joint] = shortest_arc(parent * bone(joint, child), wanted) * parent);
  }

  void pose_arm(Side side) {
    const glm::dvec3 outward = side == Side::left ? x_axis : -x_axis;
    const int elbow = body_.roles(side, Limb::lower_arm), hand = body_.roles(side, Limb::hand);
    const glm::dquat upper = swing(body_.roles(side, Limb::upper_arm), elbow, no_rotation, outward);
    const glm::dquat lower = swing(elbow, hand, upper, outward);
    turns_[elbow] = palm_down(side, lower) * lower;
    for (const Limb finger : source::fingers) {
      if (finger != Limb::thumb) straighten(side, finger, *turns_[elbow]);
    }
  }

  /// Most rigs have their palms about down by now. Some were built with them facing forward.
  glm::dquat palm_down(Side side, const glm::dquat& hand) const {
    const int index = body_.roles(side, Limb::index);
    int outer = body_.roles(side, Limb::little);
    if (outer < 0) outer = body_.roles(side, Limb::ring);
    if (index < 0 || outer < 0) return no_rotation;
    const glm::dvec3 knuckles = hand * bone(outer, index);
    const double roll = std::atan2(knuckles.y, knuckles.z);
    return std::abs(roll) > glm::radians(40.0) ? glm::angleAxis(roll, x_axis) : no_rotation;
  }

  /// Takes the curl out of a relaxed finger, so that a fist closes it no further than a fist.
  void straighten(Side side, Limb finger, const glm::dquat& hand) {
    const int knuckle = body_.roles(side, finger), middle = body_.roles(side, finger, 1);
    if (knuckle < 0 || middle < 0) return;
    const glm::dvec3 palm = hand * bone(body_.roles(side, Limb::hand), knuckle);
    // The palm's own slope counts only where the wrist is clearly bent.
    const bool is_level = std::abs(direction(palm).y) < 0.4;
    const glm::dvec3 normal = direction(is_level ? y_axis : glm::cross(palm, z_axis));
    glm::dvec3 along = hand * bone(knuckle, middle);
    along -= normal * glm::dot(along, normal);
    if (angle_between(along, palm) > glm::radians(50.0)) along = palm;
    const glm::dquat first = swing(knuckle, middle, hand, along);
    if (const int last = body_.roles(side, finger, 2); last >= 0) swing(middle, last, first, along);
  }

  bool rests_flat() const {
    const auto is_level = [&](int left, int right) {
      return std::abs(bone(left, right).y) < 0.03 * body_.leg_length;
    };
    return body_.is_grounded && is_level(body_.toe(Side::left), body_.toe(Side::right)) &&
           is_level(body_.roles(Side::left, Limb::foot), body_.roles(Side::right, Limb::foot));
  }

  void pose_leg(Side side) {
    const int knee = body_.roles(side, Limb::lower_leg), foot = body_.roles(side, Limb::foot);
    swing(knee, foot, swing(body_.roles(side, Limb::upper_leg), knee, no_rotation, -y_axis),
          -y_axis);
    if (body_.is_skinned || rests_flat()) turns_[foot] = no_rotation;
  }

  const Body& body_;
  std::vector<std::optional<glm::dquat>> turns_;  ///< Unset for a joint that follows its parent.
};

}  // namespace

std::vector<glm::dquat> find_t_pose(const Body& body) { return TPoser(body).solve(); }

}  // namespace animkiln::importers
