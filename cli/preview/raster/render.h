#pragma once

#include "cli/preview/raster/backdrop.h"
#include "cli/preview/raster/image.h"
#include "samples/viewer/stage/camera.h"
#include "samples/viewer/stage/drawing.h"

namespace animkiln::preview {

/// Draws all but the drawing's notes.
Image render(const Drawing& drawing, const Camera& camera, const Floor& ground);

}  // namespace animkiln::preview
