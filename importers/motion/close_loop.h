#pragma once

#include <optional>

#include "importers/source/model.h"

namespace animkiln::importers {

/// A seam this wide is no capture's drift: the clip is no cycle, or was cut in the wrong place.
inline constexpr double widest_closable_seam_degrees = 45;

/// Takes the difference in value and velocity between a clip's end and its start out of each
/// channel, half on each side of the seam. Travel along the ground is kept. If a joint's seam is
/// too wide, it changes nothing and gives that joint.
std::optional<int> close_loop(const source::Model& model, source::Clip& clip);

}  // namespace animkiln::importers
