#pragma once

#include <optional>

#include "runtime/src/graph/library.h"

namespace animkiln::detail {

/// The part of a clip that one advance has played, in that clip's seconds.
struct WarpedStretch {
  const RootTrack* root = nullptr;
  Timeline timeline;
  Window window;  ///< Shifted by whole periods, to end after `from`.
  double from = 0;
  double to = 0;
};

/// Bends the motion of an advance that has reached the window. `target` and `heading` are in the
/// entity's space as the advance began. `turned` is what the warp has added to its heading so far:
/// travel leaves that out, so that the path does not depend on the size of the updates.
Motion warp_motion(Motion motion, const WarpedStretch& stretch, Vec3 target,
                   std::optional<float> heading, float& turned);

}  // namespace animkiln::detail
