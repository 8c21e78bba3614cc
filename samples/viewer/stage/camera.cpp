#include "camera.h"

#include <algorithm>

namespace animkiln::preview {

// A long lens, which distorts a pose little.
Camera::Camera(Size picture, Viewpoint viewpoint)
    : size(picture),
      focal(2.2F * static_cast<float>(std::max(picture.height, picture.width * 3 / 4))) {
  const Quat turn = from_euler({-radians(viewpoint.pitch), radians(viewpoint.yaw), 0});
  right = rotate(turn, {1, 0, 0});
  up = rotate(turn, {0, 1, 0});
  forward = rotate(turn, {0, 0, -1});
}

Vec3 Camera::project(Vec3 point) const {
  const Vec3 offset = point - eye;
  const float depth = dot(offset, forward);
  return {static_cast<float>(size.width) / 2 + dot(offset, right) * focal / depth,
          static_cast<float>(size.height) / 2 - dot(offset, up) * focal / depth, depth};
}

Vec3 Camera::ray(float x, float y) const {
  return forward + right * ((x - static_cast<float>(size.width) / 2) / focal) -
         up * ((y - static_cast<float>(size.height) / 2) / focal);
}

}  // namespace animkiln::preview
