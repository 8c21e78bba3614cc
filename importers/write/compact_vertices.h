#pragma once

#include <animkiln/math.h>

#include <cstdint>
#include <vector>

#include "schemas/mesh_generated.h"

namespace animkiln::importers {

/// A mesh's arrays, as the plain layout stores them.
struct VertexArrays {
  std::vector<Vec3> positions, normals;
  std::vector<Vec2> uvs;
  std::vector<float> colors, tangents;
  std::vector<std::uint16_t> bones;
  std::vector<float> weights;
  std::vector<std::uint32_t> indices;
};

/// Empties each array that it has stored.
flatbuffers::Offset<schema::CompactVertices> write_compact(flatbuffers::FlatBufferBuilder& builder,
                                                           VertexArrays& arrays,
                                                           std::size_t influences);

}  // namespace animkiln::importers
