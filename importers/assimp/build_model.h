#pragma once

#include <vector>

#include "importers/assimp/flat_scene.h"
#include "importers/process/select_joints.h"
#include "importers/source/reader.h"

namespace animkiln::importers {

/// Throws a `Refusal` that has Assimp's complaint, or says that it crashed or hung.
FlatScene import_or_refuse(const ReadContext& context, std::string_view bytes,
                           const char* extension);

/// The scene's nodes, with those wanted that a mesh, a skin or a curve uses.
std::vector<SceneNode> scene_nodes(const FlatScene& scene);

/// One clip for each take. A curve that is damaged is reported and left out.
source::Model build_model(FlatScene scene, const std::vector<SceneNode>& nodes,
                          const ReadContext& context);

}  // namespace animkiln::importers
