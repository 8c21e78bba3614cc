#pragma once

#include <string_view>

#include "importers/diagnostics/diagnostics.h"
#include "importers/source/model.h"

namespace animkiln::importers {

/// A time that a setting gives, or the clip's end for one that is a rounding past it. One outside
/// the clip is an error, in which `what` names it.
double time_within(const source::Clip& clip, double time, const Place& place, std::string_view what,
                   Diagnostics& diagnostics);

/// Keeps the part between two times within the clip, which then starts at 0. Gives the start, which
/// it may have moved onto a key.
double cut_clip(source::Clip& clip, double start, double end);

/// Turns poses into their differences from a reference, as an additive layer applies them.
void make_additive(source::Clip& clip, source::Pose reference);

/// Takes from each of its curves the value that one of the same name has at a time.
void subtract_curves(source::Clip& clip, const std::vector<source::Curve>& reference, double time);

}  // namespace animkiln::importers
