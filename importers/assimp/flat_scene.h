#pragma once

#include <animkiln/result.h>

#include <string>
#include <string_view>
#include <vector>

#include "importers/source/keyed_clip.h"
#include "importers/source/model.h"

namespace animkiln::importers {

/// What Assimp made of a file, as plain lists. Every index of a joint is that of a node.
struct FlatScene {
  struct Node {
    std::string id;  ///< Assimp's name for it.
    std::string name;
    int parent = -1;
    source::Transform rest;
  };
  struct Curve {
    source::Channel::Path path{};
    int node = 0;
    std::vector<double> ticks;
    std::vector<float> values;

    std::size_t width() const { return path == source::Channel::Path::rotation ? 4 : 3; }
  };
  struct Take {
    std::string name;
    double ticks_per_second = 0;
    std::vector<Curve> curves;
    double start = 0, end = 0;  ///< The seconds to keep, if the end is the later.
  };

  std::vector<Node> nodes;  ///< Depth first.
  std::vector<source::Skin> skins;
  std::vector<source::Mesh> meshes;
  std::vector<Take> takes;
};

/// Runs Assimp in a child process. `extension` is "bvh" or "dae".
Result<FlatScene> import_flat_scene(std::string_view bytes, const char* extension);

}  // namespace animkiln::importers
