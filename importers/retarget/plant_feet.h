#pragma once

#include <array>
#include <vector>

#include "importers/motion/contacts.h"
#include "importers/retarget/wiring.h"

namespace animkiln::importers {

/// One frame of a retargeted clip's legs, before they are planted. Arrays are by side.
struct LegFrame {
  double time = 0;
  std::array<glm::dvec3, 2> hips, ankles, toes;
  /// Where the source has its toes, scaled, with heights over those at which they stand.
  std::array<glm::dvec3, 2> source_toes;
  double trunk_height = 0;         ///< Of the lowest skin on the trunk and head.
  double source_trunk_height = 0;  ///< Of its pelvis or head, scaled.
};

/// What keeps the feet of one frame planted.
struct FootCorrection {
  std::array<glm::dvec3, 2> shifts{glm::dvec3(0), glm::dvec3(0)};
  double pelvis_drop = 0;
};

/// In each contact the toe follows the source's path, at its own standing height. The correction
/// eases in and out, across the seam of a clip that `loops`. A trunk that would go through the
/// floor is lifted, unless the source's goes under it too, as a swimmer's does.
std::vector<FootCorrection> plan_feet(const Body& body, std::vector<LegFrame> frames,
                                      const std::vector<Contact>& contacts, bool loops);

/// Lowers the pelvis and bends the legs. Each foot keeps its rotation, and each knee its hinge.
void plant_feet(const Body& body, const FootCorrection& correction, TargetPose& pose);

}  // namespace animkiln::importers
