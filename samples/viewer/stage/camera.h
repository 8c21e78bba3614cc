#pragma once

#include <animkiln/math.h>

namespace animkiln::preview {

struct Size {
  int width = 0, height = 0;
};

/// Where a camera stands, seen from its subject. In degrees.
struct Viewpoint {
  float yaw = 0;    ///< From +Z toward +X.
  float pitch = 0;  ///< Above the horizon.
};

struct Camera {
  Camera(Size picture, Viewpoint viewpoint);

  /// x and y in pixels from the top left, and z the distance ahead of the eye.
  Vec3 project(Vec3 point) const;
  /// The direction through a place in the picture, scaled to go 1 ahead.
  Vec3 ray(float x, float y) const;

  Size size;
  float focal;  ///< In pixels.
  Vec3 right, up, forward;
  Vec3 eye;
};

}  // namespace animkiln::preview
