#pragma once

#include <vector>

#include "importers/bvh/scanner.h"
#include "importers/diagnostics/diagnostics.h"

namespace animkiln::importers::bvh {

struct Motion {
  std::size_t frames = 0;
  double rate = 0;            ///< Frames a second; 0 if a still pose states none.
  std::vector<float> values;  ///< Frame by frame, `width` for each.
};

/// Reads from the word MOTION to the end. Throws a `Refusal`.
Motion read_motion(Scanner& scanner, std::size_t width, Diagnostics& diagnostics);

}  // namespace animkiln::importers::bvh
