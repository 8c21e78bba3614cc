#pragma once

#include <memory>
#include <vector>

#include "importers/source/model.h"

namespace animkiln::source {

/// Keys for one property of a joint, or for a run of morph weights, as glTF has them.
struct Channel {
  enum class Path { position, rotation, scale, morphs };
  enum class Interpolation { step, linear, cubic };

  Path path = Path::position;
  Interpolation interpolation = Interpolation::linear;
  int joint = 0;
  std::size_t first_morph = 0;
  std::size_t width = 3;  ///< Numbers in a value. A rotation is x, y, z, w.
  /// At least one, and never falling. Two keys at one time are a jump.
  std::shared_ptr<const std::vector<double>> times;
  /// A value for each key; for a cubic key, the in-tangent, the value and the out-tangent.
  std::shared_ptr<const std::vector<float>> values;
};

/// A clip from time 0 to the last key, with its sampler, keys, steps and animated joints. Where two
/// channels drive one property, the later wins.
Clip make_keyed_clip(std::vector<Channel> channels, std::shared_ptr<const Pose> rest);

}  // namespace animkiln::source
