#pragma once

#include <vector>

#include "importers/assimp/flat_scene.h"
#include "importers/process/select_joints.h"
#include "importers/source/reader.h"

namespace animkiln::importers {

/// The scene's nodes, with those wanted that a mesh, a skin or a curve uses.
std::vector<SceneNode> scene_nodes(const FlatScene& scene);

/// `select_joints`, where the first node may stand for the scene itself. That one is kept only if
/// something uses it, or it converts the unit or the up axis.
JointSelection select_below_root(std::vector<SceneNode> nodes, const ReadContext& context);

/// One clip for each take. A curve that is damaged is reported and left out.
source::Model build_model(FlatScene scene, const JointSelection& selection,
                          const ReadContext& context);

}  // namespace animkiln::importers
