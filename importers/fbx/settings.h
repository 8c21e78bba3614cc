#pragma once

#include <glm/mat3x3.hpp>

#include "importers/fbx/scene.h"

namespace animkiln::importers::fbx {

/// How a file measures space and time.
struct Settings {
  glm::dmat3 axes{1};  ///< From the file's axes to ours. It mirrors if the file is left-handed.
  double metres = 0.01;
  double ticks_per_second = 0;
  double frame_rate = 0;
};

Settings read_settings(const Scene& scene);

}  // namespace animkiln::importers::fbx
