#pragma once

#include <animkiln/clip.h>

#include <string>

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

/// Compares two clips at every frame and half frame of both, matching joints and morph weights by
/// name. A joint is measured as the tolerance is, 3 cm out along its axes, and with root motion.
ClipMove largest_move(const Clip& before, const Clip& after);

}  // namespace animkiln::cli
