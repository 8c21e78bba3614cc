#pragma once

#include <animkiln/math.h>
#include <animkiln/mesh.h>
#include <animkiln/model.h>

#include <span>

namespace animkiln {

/// Writes each bone's model matrix times its inverse bind, in the skin's own order.
/// Returns false, and writes nothing, if a span is too short.
ANIMKILN_API bool skinning_matrices(const Skin& skin, std::span<const Matrix> joint_matrices,
                                    std::span<Matrix> out);

/// Applies morphs, then linear blend skinning, and writes model-space vertices. `matrices` are the
/// skin's skinning matrices; for a mesh without a skin, the one matrix of its joint. `morphs` and
/// `normals` may be empty. Normals are not brought back to unit length.
/// Returns false, and writes nothing, if a span is too short.
ANIMKILN_API bool skin_mesh(const Mesh& mesh, std::span<const Matrix> matrices,
                            std::span<const float> morphs, std::span<Vec3> positions,
                            std::span<Vec3> normals = {});

}  // namespace animkiln
