#pragma once

#include <animkiln/detail/memory.h>
#include <animkiln/particle_output.h>

#include <cstdint>
#include <span>

#include "runtime/src/particles/particle_pool.h"

namespace animkiln::detail {

/// Particles of one pool, from the start of a block.
struct ParticleRun {
  const SubEffect* sub_effect = nullptr;
  const ParticleBlock* blocks = nullptr;
  std::size_t count = 0;
  double now = 0;
  const Transform* space = nullptr;  ///< Of a local sub-effect; null for the world.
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
  Vector<Entry> entries_;
  Vector<Entry> spare_;
};

}  // namespace animkiln::detail
