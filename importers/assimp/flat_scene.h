#pragma once

#include <string>
#include <vector>

#include "importers/source/keyed_clip.h"
#include "importers/source/model.h"

struct aiScene;  // NOLINT(readability-identifier-naming)

namespace animkiln::importers {

/// What Assimp made of a file, as plain lists. Every index of a joint is that of a node.
struct FlatScene {
  struct Node {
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
  };

  std::vector<Node> nodes;  ///< Depth first.
  std::vector<source::Skin> skins;
  std::vector<source::Mesh> meshes;
  std::vector<Take> takes;
  std::string ignored_curve;  ///< The target of one that drives no node, if any does.
};

/// Throws `std::exception` for a scene that contradicts itself.
FlatScene flatten(const aiScene& scene);

}  // namespace animkiln::importers
