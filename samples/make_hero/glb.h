#pragma once

#include <string>
#include <vector>

#include "body.h"
#include "motions.h"

namespace hero {

/// The bytes of a binary glTF file, with each motion keyed 30 times a second.
std::string to_glb(const Body& body, const std::vector<Motion>& motions);

}  // namespace hero
