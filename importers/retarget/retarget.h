#pragma once

#include <memory>
#include <optional>

#include "importers/process/match_rigs.h"
#include "importers/retarget/trunk_hull.h"
#include "importers/source/humanoid.h"
#include "importers/source/model.h"

namespace animkiln::importers {

/// One side of a retargeting.
struct RetargetRig {
  source::Model model;  ///< Its meshes are not needed.
  std::optional<source::Humanoid> roles;
  std::optional<source::Pose> reference;  ///< In place of the pose that would be found.
  TrunkHull hull;                         ///< Only the target needs one.
};

/// A clip of `source` as an ordinary clip of `target`: by roles if both have them, and otherwise by
/// `match` alone. The work is done when it is first sampled, so a clip that is skipped costs none.
source::Clip retarget_clip(source::Clip clip, std::shared_ptr<const RetargetRig> source,
                           std::shared_ptr<const RetargetRig> target, const RigMatch& match,
                           bool keeps_contacts);

}  // namespace animkiln::importers
