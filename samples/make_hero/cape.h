#pragma once

#include <string>

namespace hero {

/// A cape of three strands of joints, to hang from the hero's chest, as a binary glTF file.
std::string make_cape();

}  // namespace hero
