#pragma once

#include <optional>

#include "importers/humanoid/skeleton.h"

namespace animkiln::importers::humanoid {

/// The nearest role that `roles` has, among those whose joints must be above this one's.
std::optional<source::Role> role_above(const source::Humanoid& roles, source::Role role);

/// Gives a role to a joint, unless the role or the joint is taken or the hierarchy forbids it.
void offer_role(const Skeleton& skeleton, source::Role role, int joint, source::Humanoid& roles);

}  // namespace animkiln::importers::humanoid
