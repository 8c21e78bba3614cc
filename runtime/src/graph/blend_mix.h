#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "runtime/src/graph/cells.h"
#include "runtime/src/graph/library.h"

namespace animkiln::detail {

/// In place of a leader, before a blend has had one.
inline constexpr std::uint16_t no_leader = 0xFFFF;

/// How a blend stands at a character's parameters.
struct BlendMix {
  std::span<const float> weights;         ///< For each of its inputs.
  std::span<const std::uint16_t> active;  ///< The inputs that have weight.
  double cycle = 0;          ///< In seconds; 0 if no clip with weight follows the phase.
  std::uint16_t leader = 0;  ///< The heaviest input.
};

/// Works mixes out, and remembers the last, since advancing and posing both ask for it.
class BlendMixer {
 public:
  /// Valid until the next call.
  const BlendMix& mix(const Cells& cells, const Library& library, std::uint32_t blend) {
    if (blend != known_) work_out(cells, library, blend);
    return mix_;
  }
  /// Call it before each character.
  void forget() { known_ = unknown; }

 private:
  static constexpr std::uint32_t unknown = ~std::uint32_t{0};

  void work_out(const Cells& cells, const Library& library, std::uint32_t blend);

  std::uint32_t known_ = unknown;
  BlendMix mix_;
  std::array<float, max_blend_nodes> values_;
  std::array<float, max_blend_nodes> nodes_;
  std::array<float, max_blend_nodes> inputs_;
  std::array<std::uint16_t, max_blend_nodes> active_;
};

/// From 0 up to 1.
inline double fraction(double value) {
  if (value >= 0 && value < 1) return value;
  const double part = value - std::floor(value);
  return part < 1 ? part : 0;
}

/// How many cycles into its clip an input of a blend is, before wrapping.
inline double input_cycles(const Cells& cells, const Cell& blend, const BlendInput& input,
                           double duration) {
  if (input.sync) return blend.time + input.offset;
  return duration > 0 ? cells[blend.detail].time / duration + input.offset : 0;
}

/// The moment of a loop to show. Going forward a wrap shows the start, and going backward the end.
inline double shown_time(double cycles, double duration, bool backwards) {
  const double time = fraction(cycles) * duration;
  if (time > time_epsilon && time < duration - time_epsilon) return time;
  return backwards ? duration : 0;
}

}  // namespace animkiln::detail
