#pragma once

#include <animkiln/clip.h>
#include <animkiln/model.h>

#include <string>
#include <vector>

namespace animkiln::cli {

/// Where and when something differs most. Nothing differs if `amount` is 0.
struct Peak {
  double amount = 0;
  std::string name;
  double time = 0;
};

struct ClipMove {
  Peak joint;  ///< In millimetres.
  Peak morph;  ///< In weight.
};

/// Skinning ignores the node that holds a mesh, so one that does nothing else is never seen.
std::vector<bool> unseen_joints(const Model& model);

/// Compares two clips at every frame and half frame of both, matching joints and morph weights by
/// name. A joint is measured as the tolerance is, 3 cm out along its axes, and with root motion.
/// `unseen` is of the later model.
ClipMove largest_move(const Clip& before, const Clip& after, const std::vector<bool>& unseen);

}  // namespace animkiln::cli
