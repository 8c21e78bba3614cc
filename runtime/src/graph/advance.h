#pragma once

#include <cstdint>
#include <vector>

#include "runtime/src/graph/motion.h"
#include "runtime/src/graph/walk.h"

// Letting time pass in a graph: clocks, fades, transitions, events and root motion. It samples
// nothing, and is all scalar, so no result depends on the processor.
namespace animkiln::detail {

/// An event that a clip reached, or its end.
struct Report {
  static constexpr std::uint32_t finished = ~std::uint32_t{0};

  double moment = 0;  ///< Seconds into the update.
  double time = 0;    ///< Seconds into the clip.
  std::uint32_t clip = 0;
  std::uint32_t event = finished;
  float weight = 1;
  std::uint32_t order = 0;
};

struct AdvanceScratch {
  std::vector<Report> reports;  ///< Of the last call, in the order that they happened.
  std::vector<float> weights;
};

/// Returns the root motion of these `dt` seconds.
Motion advance(const Playback& playback, double dt, AdvanceScratch& scratch);

/// The same for a part of an update, from `begin` seconds into it. It adds to the reports.
Motion advance_part(const Playback& playback, double begin, double dt, AdvanceScratch& scratch);

/// Whether any node has a clip with root motion, or may come to play one.
bool has_root_motion(const Cells& cells, const Library& library);

}  // namespace animkiln::detail
