#pragma once

#include <span>
#include <vector>

#include "samples/viewer/stage/camera.h"
#include "samples/viewer/stage/drawing.h"

namespace animkiln::preview {

/// The colour behind each pixel: sky, ground, and the shadows of the solids.
std::vector<Color> paint_backdrop(const Camera& camera, const Floor& ground,
                                  std::span<const Solid> solids, Vec3 toward_sun);

}  // namespace animkiln::preview
