#pragma once

#include <vector>

#include "importers/source/model.h"

namespace animkiln::importers {

/// The joints below `above`, from the top down to `joint` itself. With -1, from the root.
std::vector<int> chain_to(const source::Model& model, int joint, int above = -1);

/// Whether `joint` is `ancestor` or hangs below it.
bool descends_from(const source::Model& model, int joint, int ancestor);

/// The lowest joint that both descend from, or -1.
int common_ancestor(const source::Model& model, int a, int b);

/// The diagonal of the box round a joint and all below it, for their matrices in model space.
double size_below(const source::Model& model, const std::vector<glm::dmat4>& matrices, int joint);

/// For each joint, whether a skin has it.
std::vector<bool> skinned_joints(const source::Model& model);

/// A joint of a pose in model space. `chain` is what `chain_to` gives for it.
glm::dmat4 model_matrix(const std::vector<int>& chain, const source::Pose& pose);

}  // namespace animkiln::importers
