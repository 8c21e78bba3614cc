#pragma once

#include "importers/fbx/rig.h"

namespace animkiln::importers::fbx {

/// Names everything in the file that moved the animator's scene and will not move ours.
void warn_of_unsupported(const Scene& scene, const SceneRig& rig);

}  // namespace animkiln::importers::fbx
