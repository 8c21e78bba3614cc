#pragma once

#include "session.h"
#include "stage/camera.h"
#include "stage/drawing.h"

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
  animkiln::preview::Floor ground() const;

 private:
  animkiln::preview::Viewpoint viewpoint_{-35, 14};
  animkiln::preview::Floor ground_;
  animkiln::Vec3 target_, travel_;
  float distance_ = 5;
};

}  // namespace viewer
