#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/src/graph/library.h"

// Two clips of a blend put the same footstep at slightly different phases. If the lead passes from
// one to the other in between, the step would fire twice or never. So their events are paired up
// by name and phase, and the new leader makes up for what the old one has or has not fired.
namespace animkiln::detail {

/// Only a clip's first events are paired, one to each bit of a mask.
inline constexpr std::size_t max_paired_events = 32;

/// A clip that follows a blend's phase.
struct Leader {
  std::span<const Marker> events;
  double duration = 0;  ///< Above 0.
  double position = 0;  ///< In seconds.
  double offset = 0;
};

/// Masks over the new leader's events.
struct EventCorrection {
  std::uint32_t missed = 0;   ///< It has passed them and they have not fired: fire them now.
  std::uint32_t skipped = 0;  ///< They have fired and it has yet to reach them: skip them once.
};

/// `skipped` is what the old leader still had to skip.
EventCorrection reconcile_events(const Leader& from, std::uint32_t skipped, const Leader& to,
                                 bool backwards);

}  // namespace animkiln::detail
