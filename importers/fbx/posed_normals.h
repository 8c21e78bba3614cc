#pragma once

#include <span>

#include "importers/source/model.h"

namespace animkiln::importers::fbx {

/// Maya may write a skinned mesh's positions in the bind pose, and its normals in the pose that the
/// file is saved in. If they fit the faces far better with that pose undone, this undoes it.
/// `saved` has each joint in model space.
void unpose_normals(const source::Skin& skin, std::span<const glm::dmat4> saved,
                    source::Mesh& mesh);

}  // namespace animkiln::importers::fbx
