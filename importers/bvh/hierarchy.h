#pragma once

#include <vector>

#include "importers/bvh/scanner.h"
#include "importers/process/select_joints.h"
#include "importers/source/keyed_clip.h"

namespace animkiln::importers::bvh {

/// What one number of each frame drives.
struct Column {
  source::Channel::Path path{};
  int axis = 0;
  std::size_t index = 0;  ///< Its place in the frame.
};

struct Hierarchy {
  /// A joint's channels in the order of the file, which is the order of its rotations.
  struct Channels {
    std::vector<Column> columns;
    bool is_end_site = false;
  };

  std::vector<SceneNode> nodes;    ///< Joints and end sites, depth first.
  std::vector<Channels> channels;  ///< One for each node.
  std::size_t width = 0;           ///< Numbers in a frame.
};

/// Reads up to the word MOTION, or the end of the file. Throws a `Refusal`.
Hierarchy read_hierarchy(Scanner& scanner);

}  // namespace animkiln::importers::bvh
