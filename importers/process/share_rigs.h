#pragma once

#include <span>

#include "importers/diagnostics/diagnostics.h"
#include "importers/process/prepare_model.h"

// Characters of one rig differ in their mesh nodes and morphs. Without those differences they have
// one skeleton hash, so each plays the others' clips, and a bundle needs each clip once.
namespace animkiln::importers {

/// Takes the nodes that only hold a mesh out of the skeleton, and hands their meshes to the joints
/// above. Siblings are then sorted by name, so that the exporter's order does not count.
void reduce_to_rig(source::Model& model);

/// Gives the models that share their rig, and have the same one, the same rest pose and morphs.
void unify_rigs(std::span<PreparedModel> models, Diagnostics& diagnostics);

/// Appends the clips that it lacks by name, of the models that have its skeleton.
void borrow_clips(source::Model& model, std::span<const source::Model> models);

/// Drops each clip that a model which shares its rig would be given anyway, by another with the
/// same skeleton.
void drop_repeated_clips(std::span<PreparedModel> models);

}  // namespace animkiln::importers
