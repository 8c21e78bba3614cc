#pragma once

#include "runtime/src/systems/character/crowds.h"

namespace animkiln::detail {

/// Gives a character the course and the foot locks that its matchers need, if it has none.
void allow_matching(World& world, const CharacterSlot& slot);
/// The same, if its graph may play a matcher.
void allow_matching_if_needed(World& world, const CharacterSlot& slot);

}  // namespace animkiln::detail
