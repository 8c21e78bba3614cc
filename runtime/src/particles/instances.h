#pragma once

#include <animkiln/particle_output.h>

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/src/particles/cloud.h"

namespace animkiln::detail {

/// Particles of one cloud, from the start of a block.
struct ParticleRun {
  const Species* species = nullptr;
  const ParticleBlock* blocks = nullptr;
  std::size_t count = 0;
  double now = 0;
  const Transform* space = nullptr;  ///< Of a local species; null for the world.
  ParticleInstance* out = nullptr;
};

/// Works out where each particle is and how it looks: its path, its random values and its curves.
void write_instances(std::span<const ParticleRun> runs);

/// Orders instances by distance. It keeps its memory from one sort to the next.
class DepthSorter {
 public:
  /// Copies `from` to `to`, the farthest from `eye` first. Ties keep their order.
  void sort(std::span<const ParticleInstance> from, Vec3 eye, std::span<ParticleInstance> to);
  void reserve(std::size_t count);

 private:
  struct Entry {
    std::uint32_t key;
    std::uint32_t index;
  };
  std::vector<Entry> entries_;
  std::vector<Entry> spare_;
};

}  // namespace animkiln::detail
