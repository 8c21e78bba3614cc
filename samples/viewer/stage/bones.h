#pragma once

#include <animkiln/math.h>

#include <cstdint>
#include <span>
#include <vector>

namespace animkiln::preview {

/// The part of a pose that is the character's body.
struct Bones {
  std::vector<int> joints;
  std::vector<int> bones;  ///< Each runs to this joint from its parent.
  float size = 0;          ///< About the length of the longest chain.
};

/// Leaves out what else an export holds: cameras, lights and targets that stand apart from the
/// body, and the tether from a root on the ground to the hips.
Bones find_body(std::span<const std::int16_t> parents, std::span<const Matrix> pose);

}  // namespace animkiln::preview
