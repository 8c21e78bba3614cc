#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "importers/source/humanoid.h"

namespace animkiln::importers {

/// The name with its side marker swapped, in the same style (LeftArm, hand.L, l_foot,
/// Bip01 L Thigh, footstep_left, eyeBlinkLeft, mesh/blink_R); nothing if it has none. Used for
/// joints, events and morphs.
std::optional<std::string> opposite_name(std::string_view name);

/// Whether a name is that of a twist or roll joint.
bool is_twist_name(std::string_view name);

/// The side that a name states.
std::optional<source::Side> side_of_name(std::string_view name);

/// A name's words in lower case, without its namespace, numbers and side markers: "fore" and "arm"
/// for "mixamorig:LeftForeArm1".
std::vector<std::string> words_of_name(std::string_view name);

}  // namespace animkiln::importers
