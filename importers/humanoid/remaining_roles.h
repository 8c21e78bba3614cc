#pragma once

#include "importers/humanoid/skeleton.h"

namespace animkiln::importers::humanoid {

/// Given the hips, the head and the limbs, adds what lies between and beyond them: the spine, neck,
/// shoulders, toes, fingers, eyes and jaw. Roles that are there stay.
void add_remaining_roles(const Skeleton& skeleton, source::Humanoid& roles);

}  // namespace animkiln::importers::humanoid
