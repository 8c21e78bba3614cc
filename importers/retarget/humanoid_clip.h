#pragma once

#include "importers/retarget/key_recorder.h"
#include "importers/retarget/trunk_hull.h"
#include "importers/retarget/wire_humanoid.h"

namespace animkiln::importers {

/// Works out all the frames of a clip of `source`, on `target`.
Sampler retarget_humanoid(const HumanoidRig& source, const HumanoidRig& target,
                          const TrunkHull& hull, const RigMatch& match, const source::Clip& clip,
                          bool keeps_contacts);

}  // namespace animkiln::importers
