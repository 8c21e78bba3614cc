#pragma once

#include "cli/preview/raster/backdrop.h"
#include "cli/preview/raster/camera.h"
#include "session.h"

namespace viewer {

/// A camera that turns round a point, steered by the mouse.
class Orbit {
 public:
  /// Steps back until all that the subject does is in view.
  void frame(Session& session);
  /// Drag to turn, drag with another button to pan, and scroll to zoom.
  void steer();
  /// Keeps up with a lone character that travels.
  void follow(Session& session);

  animkiln::preview::Camera camera() const;
  animkiln::preview::Ground ground() const;

 private:
  animkiln::preview::Viewpoint viewpoint_{-35, 14};
  animkiln::preview::Ground ground_;
  animkiln::Vec3 target_, travel_;
  float distance_ = 5;
};

}  // namespace viewer
