#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "importers/source/humanoid.h"

namespace animkiln::importers::humanoid {

/// A set of body parts. A name may stand for several: "LeftLeg" is a thigh in one rig and a shin in
/// the next.
using Parts = std::uint32_t;

namespace part {
inline constexpr Parts hips = 1 << 0, spine = 1 << 1, neck = 1 << 2, head = 1 << 3, jaw = 1 << 4,
                       eye = 1 << 5, upper_leg = 1 << 6, lower_leg = 1 << 7, foot = 1 << 8,
                       toes = 1 << 9, shoulder = 1 << 10, upper_arm = 1 << 11, lower_arm = 1 << 12,
                       hand = 1 << 13, metacarpal = 1 << 14, thumb = 1 << 15, index = 1 << 16,
                       middle = 1 << 17, ring = 1 << 18, little = 1 << 19;
inline constexpr Parts finger = thumb | index | middle | ring | little;
}  // namespace part

/// What a joint's name suggests. Detection weighs it against shape.
struct NameHint {
  Parts parts = 0;  ///< Empty if the name says nothing.
  std::optional<source::Side> side;
  bool twist = false;      ///< Spreads a limb's twist.
  bool control = false;    ///< Drives the rig or corrects the skin: an IK target, a mechanism.
  bool accessory = false;  ///< Hangs on the body: hair, a wing, a weapon.
  bool end = false;        ///< Only marks where its parent's bone ends.
  bool deform = false;     ///< Marked as the copy that moves the skin.
  int word_count = 0;

  bool is_auxiliary() const { return twist || control || accessory || end; }
};

NameHint hint_of_name(std::string_view name);
Parts part_of_role(source::Role role);

}  // namespace animkiln::importers::humanoid
