#pragma once

#include <animkiln/math.h>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "cli/export/characters.h"

namespace animkiln::exporter {

/// Samples of nodes over time, which become one glTF animation with as few keys as hold them.
class Recording {
 public:
  /// One of a node's translation, rotation, scale and morph weights.
  struct Track {
    std::size_t width = 0;
    std::vector<float> numbers;
  };
  using Target = std::pair<int, std::string>;

  /// Starts a sample. Those of `detail` 0 are the frames. A track uses those of higher details only
  /// if it must, and so a rotation gets more keys where it is fast. `jumps` is for a step.
  void begin_sample(double time, int detail = 0, bool jumps = false);
  /// Every sample sets the same nodes.
  void set(int node, const Transform& transform);
  void set(const CharacterNodes& character, std::span<const float> morphs);

  /// Those that differ at some time from what their nodes hold.
  std::vector<Target> moved(const tinygltf::Model& model) const;
  void write(GltfFile& file, const std::string& name, std::span<const Target> targets) const;

 private:
  enum class Interpolation : std::uint8_t { step, linear, spherical };
  struct Sample {
    float time = 0;
    int detail = 0;
    bool jumps = false;
  };
  struct Keys {
    std::vector<std::size_t> samples;
    bool steps = false;
  };

  void add(const Target& target, std::span<const float> numbers);
  bool holds(const Track& track, std::size_t from, std::size_t to,
             Interpolation interpolation) const;
  void subdivide(const Track& track, std::size_t from, std::size_t to, Interpolation interpolation,
                 std::vector<std::size_t>& keys) const;
  Keys choose_keys(const Track& track, Interpolation interpolation) const;

  std::vector<Sample> samples_;
  std::map<Target, Track> tracks_;
};

}  // namespace animkiln::exporter
