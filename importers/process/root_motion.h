#pragma once

#include "importers/source/model.h"

namespace animkiln::importers {

/// Moves a joint's horizontal travel and its turn about +Y, in model space, from a clip's poses to
/// its `root_motion`. For that joint and all below it, the motion times what remains is the source.
void extract_root_motion(const source::Model& model, int joint, source::Clip& clip);

}  // namespace animkiln::importers
