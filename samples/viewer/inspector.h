#pragma once

#include "session.h"

namespace viewer {

/// Fills the current window: parameters, the graph's weights, a spline's points, and the events.
void inspect(Session& session);

}  // namespace viewer
