#pragma once

#include <animkiln/blend.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "runtime/src/graph/library.h"
#include "runtime/src/graph/node_records.h"
#include "runtime/src/graph/sync_markers.h"

namespace animkiln::detail {

/// The leaves of a blend that play one clip in the same way.
struct BlendInput {
  std::uint32_t clip = 0;
  float offset = 0;  ///< From 0 up to 1.
  bool sync = true;
  bool operator==(const BlendInput&) const = default;
};

class BoundBlend final : public BoundAsset {
 public:
  struct Leaf {
    std::uint16_t node = 0;
    std::uint16_t input = 0;
    bool repeats = false;  ///< An earlier leaf has the same input.
  };

  Result<> bind(const Asset& asset, AssetResolver& resolver) override;
  void unbind() override;

  Vector<Name> parameters;
  Vector<BlendInput> inputs;  ///< In the order first listed.
  Vector<Leaf> leaves;
  MarkerSync markers;  ///< With a track for each input.
};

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
  const BlendMix& mix(const NodeRecords& records, const Library& library, std::uint32_t blend) {
    if (blend != known_) compute(records, library, blend);
    return mix_;
  }
  /// Call it before each character.
  void invalidate() { known_ = unknown; }

 private:
  static constexpr std::uint32_t unknown = ~std::uint32_t{0};

  void compute(const NodeRecords& records, const Library& library, std::uint32_t blend);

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
inline double input_cycles(const NodeRecords& records, const NodeRecord& blend,
                           const BoundBlend& bound, std::size_t index, double duration) {
  const BlendInput& input = bound.inputs[index];
  if (input.sync && bound.markers.empty()) return blend.time + input.offset;
  if (duration == 0) return 0;
  return input.sync ? bound.markers.time_at(index, blend.time) / duration
                    : records[blend.detail].time / duration + input.offset;
}

/// The time of a loop to show. Going forward a wrap shows the start, and going backward the end.
inline double shown_time(double cycles, double duration, bool backwards) {
  const double time = fraction(cycles) * duration;
  if (time > time_epsilon && time < duration - time_epsilon) return time;
  return backwards ? duration : 0;
}

}  // namespace animkiln::detail
