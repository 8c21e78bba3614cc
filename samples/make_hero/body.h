#pragma once

#include <vector>

#include "surface.h"

namespace hero {

struct Body {
  std::vector<Surface> surfaces;
  Surface eyes;
  std::vector<Vec3> blink;  ///< How far each vertex of the eyes moves to shut them.
  Surface mouth;            ///< May be empty.
  std::vector<Vec3> open;   ///< The same, to open that.
};

Body make_body();

/// The offsets that flatten eyes toward a height.
std::vector<Vec3> blink_toward(float height, const Surface& eyes);

}  // namespace hero
