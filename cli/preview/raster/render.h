#pragma once

#include "cli/preview/raster/backdrop.h"
#include "cli/preview/raster/camera.h"
#include "cli/preview/raster/drawing.h"
#include "cli/preview/raster/image.h"

namespace animkiln::preview {

/// Draws all but the drawing's notes.
Image render(const Drawing& drawing, const Camera& camera, const Ground& ground);

}  // namespace animkiln::preview
