#include "importers/motion/check_root.h"

#include <fmt/core.h>

#include <cmath>

#include "importers/motion/frames.h"
#include "importers/motion/hierarchy.h"
#include "importers/motion/rotation.h"

namespace animkiln::importers {

void check_heading_drift(const source::Clip& clip, const Place& place, Diagnostics& diagnostics) {
  // In degrees a cycle. Less is rounding, and more is a curve that the animator meant.
  constexpr double least_drift = 0.1, least_curve = 20;
  if (clip.loop != LoopMode::loop || clip.root_motion.empty()) return;
  const double turn = std::abs(glm::degrees(double{clip.root_motion.back().yaw}));
  if (!(turn > least_drift && turn < least_curve)) return;
  diagnostics.warning(
      "heading-drift", place,
      fmt::format("the loop \"{}\" turns its entity by {:.2g} degrees in each cycle", clip.name,
                  turn),
      R"(If it should go straight, add "turn": false to its "root_motion".)");
}

void check_start(const source::Model& model, const source::Clip& clip, int joint,
                 const Place& place, Diagnostics& diagnostics) {
  constexpr double farthest = 0.5;  // As a share of the body's size.
  const std::vector<glm::dmat4> first = model_matrices(model, pose_at(model, clip, 0));
  const double distance = glm::length(horizontal(first[joint][3]));
  const double size = size_below(model, first, joint);
  if (!(distance > farthest * (size > 0 ? size : 1))) return;
  diagnostics.warning(
      "far-from-entity", place,
      fmt::format(
          R"(the clip "{}" starts with "{}" {:.3g} m from its entity, so a fade will slide it)",
          clip.name, model.joints[joint].name, distance),
      fmt::format(R"(Give it "root_motion": {{"joint": "{}", "recenter": true}}.)",
                  model.joints[joint].name));
}

}  // namespace animkiln::importers
