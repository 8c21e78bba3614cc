#pragma once

#include "importers/source/model.h"

namespace animkiln::importers {

/// Keeps the part between two times within the clip, which then starts at 0.
void cut_clip(source::Clip& clip, double start, double end);

/// Turns poses into their differences from a reference, as an additive layer applies them.
void make_additive(source::Clip& clip, source::Pose reference);

}  // namespace animkiln::importers
