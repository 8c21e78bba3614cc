#pragma once

#include <optional>

#include "session.h"
#include "stage/camera.h"
#include "stage/drawing.h"

namespace viewer {

/// Draws lines, dots and labels over the picture and under the panels.
void draw_overlay(const animkiln::preview::Drawing& drawing,
                  const animkiln::preview::Camera& camera);

/// Lets the mouse drag IK targets and poles, and the points of a spline, across the screen.
class Handles {
 public:
  /// Returns whether one is held.
  bool drag(Session& session, const animkiln::preview::Camera& camera);

 private:
  std::optional<std::size_t> held_;
};

}  // namespace viewer
