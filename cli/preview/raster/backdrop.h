#pragma once

#include <span>
#include <vector>

#include "cli/preview/raster/camera.h"
#include "cli/preview/raster/drawing.h"

namespace animkiln::preview {

/// Dark, so that additive effects show.
inline constexpr Color sky_color{0.017F, 0.020F, 0.030F};

/// A level floor with a grid, which fades away from its centre. It hides nothing.
struct Ground {
  Vec3 center;
  float radius = 1;
  float cell = 1;
};

/// The colour behind each pixel: sky, ground, and the shadows of the solids.
std::vector<Color> paint_backdrop(const Camera& camera, const Ground& ground,
                                  std::span<const Solid> solids, Vec3 toward_sun);

}  // namespace animkiln::preview
