#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "importers/fbx/curve.h"
#include "importers/fbx/rig.h"
#include "importers/source/model.h"

namespace animkiln::importers::fbx {

struct Layer {
  enum class Blend : std::uint8_t { add, replace, mix };  ///< The values are the file's.

  Blend blend = Blend::replace;
  bool composes_rotations = true;  ///< Otherwise each Euler angle is a number of its own.
  bool multiplies_scales = true;
  Curve percent{100};
};

/// What one layer says about one channel of a node.
struct NodeTrack {
  int node = 0;
  Channel channel = Channel::translation;
  int layer = 0;
  std::array<Curve, 3> axes;
};

/// What one layer says about a blend shape channel.
struct ShapeTrack {
  int shape_channel = 0;
  int layer = 0;
  Curve percent;
};

/// A number that no pose holds, such as a custom property, and what each layer says about it.
struct PropertyTrack {
  double rest = 0;
  /// It is of interest only if it ever leaves `rest`, since exporters key it on everything.
  bool is_built_in = false;
  std::vector<std::pair<int, Curve>> layers;
};

struct Take {
  std::string name;
  double duration = 0;
  std::vector<Layer> layers;
  std::vector<NodeTrack> node_tracks;    ///< By node, and then by layer.
  std::vector<ShapeTrack> shape_tracks;  ///< By layer.
  std::vector<int> animated_nodes;       ///< In rising order.

  std::map<std::string, PropertyTrack> property_tracks;

  source::Curve trace_property(const std::string& curve_name) const;
  /// These two start from the values at rest, and change those that the take moves.
  void move_nodes(const Rig& rig, double time, std::span<source::Transform> locals) const;
  void move_shapes(double time, std::span<double> percents) const;

  /// Sorted, and within the take.
  std::vector<double> corners() const;
  std::vector<double> jumps() const;
};

/// The property that holds a blend shape channel's percentage.
using ShapeProperty = std::pair<const Object*, std::string_view>;
using ShapeChannelIndex = std::map<ShapeProperty, int>;

/// The takes that have a curve, in file order.
std::vector<Take> read_takes(Scene& scene, const Settings& settings, const SceneRig& rig,
                             const ShapeChannelIndex& shape_channels);

}  // namespace animkiln::importers::fbx
