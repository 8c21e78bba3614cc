#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// The bones of a humanoid, as VRM 1.0 names them.
namespace animkiln::source {

enum class Side { left, right };
inline constexpr std::array both_sides = {Side::left, Side::right};

/// The roles that a body has one of.
enum class Trunk { hips, spine, chest, upper_chest, neck, head, jaw };

/// The roles that each side has one of. A finger's three bones follow each other from the palm
/// outward: metacarpal, proximal and distal for the thumb, and proximal, intermediate and distal
/// for the others.
enum class Limb {
  eye,
  upper_leg,
  lower_leg,
  foot,
  toes,
  shoulder,
  upper_arm,
  lower_arm,
  hand,
  thumb,
  index = thumb + 3,
  middle = index + 3,
  ring = middle + 3,
  little = ring + 3,
};
inline constexpr std::array fingers = {Limb::thumb, Limb::index, Limb::middle, Limb::ring,
                                       Limb::little};

/// One of the 55 roles, by number. Bundles store joints in this order, so it never changes.
struct Role {
  static constexpr int trunk_count = 7, limb_count = 24, count = trunk_count + 2 * limb_count;

  int index = 0;

  constexpr explicit Role(int number) : index(number) {}
  constexpr Role(Trunk part) : index(static_cast<int>(part)) {}
  /// `bone` counts along a finger, from 0 to 2.
  constexpr Role(Side side, Limb part, int bone = 0)
      : index(trunk_count + static_cast<int>(side) * limb_count + static_cast<int>(part) + bone) {}

  /// The same role on the other side; a trunk role's is itself.
  constexpr Role opposite() const {
    if (index < trunk_count) return *this;
    return Role(trunk_count + (index - trunk_count + limb_count) % (2 * limb_count));
  }
  /// Such as "leftUpperArm".
  std::string name() const;
  static std::optional<Role> named(std::string_view name);
  /// Whether a rig without it is no humanoid.
  bool is_required() const;
};

/// The joint that has each role, or -1.
class Humanoid {
 public:
  Humanoid() { joints_.fill(-1); }

  int operator[](Role role) const { return joints_[role.index]; }
  int& operator[](Role role) { return joints_[role.index]; }
  int operator()(Side side, Limb part, int bone = 0) const { return (*this)[{side, part, bone}]; }

 private:
  std::array<int, Role::count> joints_;
};

}  // namespace animkiln::source
