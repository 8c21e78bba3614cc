#pragma once

#include <cstddef>
#include <vector>

#include "importers/source/model.h"

namespace animkiln::importers {

/// Evenly spread times from 0 to `duration`, about `rate` a second, and no more than a clip may
/// have frames. One time if it has no length.
std::vector<double> even_times(double duration, double rate);

/// Whether a clip's length is one that the checks accept, so that its frames can be walked.
bool has_valid_length(const source::Clip& clip);

source::Pose pose_at(const source::Model& model, const source::Clip& clip, double time);

/// Adds a joint to those that a clip animates.
void mark_animated(source::Clip& clip, int joint);

}  // namespace animkiln::importers
