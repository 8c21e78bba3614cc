#pragma once

#include <cstdint>
#include <span>

#include "importers/source/model.h"

struct aiMesh;   // NOLINT(readability-identifier-naming)
struct aiScene;  // NOLINT(readability-identifier-naming)

namespace animkiln::importers {

/// The triangles of a mesh, with its material and weights.
/// `bone_slots` has the place in the skin of each of its bones.
source::Mesh convert_mesh(const aiScene& scene, const aiMesh& from,
                          std::span<const std::uint16_t> bone_slots);

}  // namespace animkiln::importers
