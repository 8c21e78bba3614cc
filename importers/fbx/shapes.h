#pragma once

#include <span>
#include <string>
#include <vector>

#include "importers/fbx/geometry.h"
#include "importers/fbx/take.h"

namespace animkiln::importers::fbx {

/// How a morph weight follows its channel's DeformPercent.
///
/// A channel's last shape has the weight DeformPercent / 100. Each in-between shape becomes a
/// correction to that, whose weight peaks at its own percentage. Together they give the file's
/// vertices exactly, and a game that sets only the main weight still gets both ends right.
struct MorphRule {
  int channel = 0;
  /// For an in-between: its percentage, and those of the shapes on either side.
  double below = 0, peak = 0, above = 0;
  bool in_between = false;
  /// Past a channel's outermost shapes, the line through the outer two goes on.
  bool open_below = false, open_above = false;

  double weight(double percent) const;
};

struct BlendShapes {
  ShapeChannelIndex channels;
  std::vector<double> rest_percents;  ///< One for each channel.
  std::vector<source::Morph> morphs;
  std::vector<MorphRule> rules;  ///< One for each morph.
};

/// Adds the blend shapes of one mesh node to `shapes`, and their targets to `surface`.
void read_blend_shapes(Scene& scene, const std::string& node_name, const Object& geometry,
                       Surface& surface, BlendShapes& shapes, const Place& place);

}  // namespace animkiln::importers::fbx
