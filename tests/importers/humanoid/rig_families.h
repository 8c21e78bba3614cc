#pragma once

#include <utility>

#include "tests/importers/humanoid/rig_sketch.h"

// Rigs with the names and hierarchies that common tools give them.
namespace animkiln::test {

using RigFamilies = std::vector<std::pair<std::string, RigSketch>>;

RigSketch mixamo_rig();
/// Those of motion capture systems and data sets.
RigFamilies capture_rigs();
/// All of them, each with its name.
RigFamilies rig_families();

}  // namespace animkiln::test
