#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "importers/fbx/scene.h"

namespace animkiln::importers::fbx {

enum class Interpolation : std::uint8_t { hold, hold_next, linear, cubic };

struct Tangent {
  double slope = 0;         ///< For each second.
  double weight = 1.0 / 3;  ///< How far its handle reaches, as a share of the interval.
};

/// A key with its tangents worked out, whatever their kind.
struct Key {
  double tick = 0;
  double value = 0;
  Tangent left, right;
  Interpolation interpolation = Interpolation::linear;  ///< To the next key.
};

struct Extrapolation {
  enum class Mode : std::uint8_t { hold, slope, repeat, mirror, accumulate };
  Mode mode = Mode::hold;
  std::int64_t count = -1;  ///< Negative for ever.
};

struct Keys {
  std::vector<Key> keys;
  Extrapolation before, after;
};

/// Reads an AnimationCurve. For one that cannot be played, it reports why at `place`, naming
/// `what` the curve moves, and gives nothing.
std::optional<Keys> read_keys(Scene& scene, const Object& curve, double ticks_per_second,
                              const Place& place, std::string_view what);

}  // namespace animkiln::importers::fbx
