#pragma once

#include <string>
#include <vector>

#include "body.h"
#include "motions.h"

namespace hero {

/// The bytes of a binary glTF file, with each motion keyed 30 times a second. Motions are for
/// the hero's rig only.
std::string to_glb(const Rig& rig, const Body& body, const std::vector<Motion>& motions);

}  // namespace hero
