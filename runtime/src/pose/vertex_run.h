#pragma once

#include <animkiln/math.h>

#include <cstddef>
#include <cstdint>

namespace animkiln::detail {

/// A compact mesh's are decoded on the stack.
inline constexpr std::size_t max_compact_influences = 256;

/// Vertices to skin, with every size already checked. The output may be the input.
struct VertexRun {
  std::size_t count;
  std::size_t influences;
  const Matrix* matrices;
  const std::uint16_t* bones;
  const float* weights;
  const Vec3* positions;
  const Vec3* normals;
  Vec3* out_positions;
  Vec3* out_normals;  ///< May be null.
};

}  // namespace animkiln::detail
