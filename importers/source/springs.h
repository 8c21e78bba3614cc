#pragma once

#include "importers/source/model.h"

namespace animkiln::source {

/// The length of the tail that a joint without children is given, in metres.
inline constexpr double leaf_tail = 0.07;

/// Makes a bone like `settings` of a joint and of each below it, which ends at its first child. A
/// leaf goes on for `tail` in the direction from its parent; with 0 it does not swing.
void add_spring_tree(Model& model, int root, const SpringBone& settings, double tail);

}  // namespace animkiln::source
