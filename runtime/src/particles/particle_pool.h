#pragma once

#include <animkiln/detail/memory.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "runtime/src/particles/trajectory.h"
#include "runtime/src/simd/prefetch.h"

namespace animkiln::detail {

/// Eight trajectories as a structure of arrays: 48 bytes a particle.
struct alignas(64) ParticleBlock {
  static constexpr std::size_t lanes = 8;

  float origin[3][lanes];
  float velocity[3][lanes];
  std::uint32_t key[lanes];
  float launch_age[lanes];
  double birth[lanes];
  double due[lanes];
};

/// One emitter's live particles of one sub-effect, packed without gaps and in no order.
class ParticlePool {
 public:
  static constexpr std::size_t lanes = ParticleBlock::lanes;

  std::uint64_t spawned = 0;
  std::uint64_t dropped = 0;

  std::size_t size() const { return size_; }
  std::span<const ParticleBlock> blocks() const { return blocks_; }

  Trajectory get(std::size_t index) const {
    const ParticleBlock& block = blocks_[index / lanes];
    const std::size_t i = index % lanes;
    return {{block.origin[0][i], block.origin[1][i], block.origin[2][i]},
            {block.velocity[0][i], block.velocity[1][i], block.velocity[2][i]},
            block.key[i],
            block.launch_age[i],
            block.birth[i],
            block.due[i]};
  }

  void set(std::size_t index, const Trajectory& path) {
    ParticleBlock& block = blocks_[index / lanes];
    const std::size_t i = index % lanes;
    const auto spread = [i](float(&rows)[3][lanes], Vec3 v) {
      rows[0][i] = v.x;
      rows[1][i] = v.y;
      rows[2][i] = v.z;
    };
    spread(block.origin, path.origin);
    spread(block.velocity, path.velocity);
    block.key[i] = path.key;
    block.launch_age[i] = path.launch_age;
    block.birth[i] = path.birth;
    block.due[i] = path.due;
    soonest_[index / lanes] = std::min(soonest_[index / lanes], path.due);
  }

  void add(const SubEffect& sub_effect, const Trajectory& path) {
    if (size_ % lanes == 0) add_block(sub_effect);
    set(size_++, path);
  }

  /// Moves the last particle into the gap.
  void remove(std::size_t index) {
    if (index != --size_) set(index, get(size_));
    if (size_ % lanes != 0) return;
    blocks_.pop_back();
    soonest_.pop_back();
  }

  /// Calls `visit(index)` for each particle that is due by `time`, last first. It may set or remove
  /// that particle.
  template <class Visit>
  void for_each_due(double time, Visit visit);

  /// The two steps of fetching what `for_each_due` will touch; leave some work between them.
  void prefetch_index() const;
  void prefetch_due(double time) const;

  /// Forgets the particles and the counts, and keeps the memory.
  void clear();
  /// Lets `read` fill the blocks, which then hold `size` particles.
  template <class Read>
  void restore(std::size_t size, Read read) {
    read(blocks_);
    size_ = size;
    soonest_.assign(blocks_.size(), -never);
  }

 private:
  void add_block(const SubEffect& sub_effect);

  std::size_t size_ = 0;
  Vector<ParticleBlock> blocks_;
  /// For each block, a time before which none of it is due: an update reads only the others.
  Vector<double> soonest_;
};

template <class Visit>
void ParticlePool::for_each_due(double time, Visit visit) {
  // Due blocks lie scattered, so a run of them is fetched before any is used.
  constexpr std::size_t run_length = 16;
  for (std::size_t next = blocks_.size(); next > 0;) {
    std::size_t run[run_length];
    std::size_t found = 0;
    while (next > 0 && found < run_length) {
      run[found] = --next;
      found += soonest_[next] <= time ? 1 : 0;
    }
    for (const std::size_t block : std::span(run, found))
      prefetch(&blocks_[block], sizeof(ParticleBlock));
    for (const std::size_t block : std::span(run, found)) {
      const std::size_t first = block * lanes;
      const double* due = blocks_[block].due;
      unsigned pending = 0;
      for (std::size_t i = 0; i < lanes; ++i) pending |= (due[i] <= time ? 1U : 0U) << i;
      pending &= (1U << std::min(size_ - first, lanes)) - 1;
      while (pending != 0) {
        const auto i = static_cast<std::size_t>(std::bit_width(pending)) - 1;
        pending ^= 1U << i;
        visit(first + i);
      }
      if (first >= size_) continue;
      double soonest = never;
      for (const double due_time : std::span(due, std::min(size_ - first, lanes)))
        soonest = std::min(soonest, due_time);
      soonest_[block] = soonest;
    }
  }
}

}  // namespace animkiln::detail
