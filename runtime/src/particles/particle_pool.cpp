#include "runtime/src/particles/particle_pool.h"

namespace animkiln::detail {
namespace {

// Larger pools have enough work of their own to overlap their fetches.
constexpr std::size_t small_pool_blocks = 64;

std::size_t blocks_for(std::size_t particles) {
  return (particles + ParticlePool::lanes - 1) / ParticlePool::lanes;
}

}  // namespace

// The first growth takes all that the effect can need, so a steady emitter allocates once.
void ParticlePool::add_block(const SubEffect& sub_effect) {
  const std::size_t count = blocks_.size();
  if (count == blocks_.capacity()) {
    const std::size_t expected = blocks_for(sub_effect.expected);
    const std::size_t doubled = std::min(2 * count + 1, blocks_for(sub_effect.desc.max_particles));
    blocks_.reserve(count < expected ? expected : doubled);
    soonest_.reserve(blocks_.capacity());
  }
  blocks_.emplace_back();
  soonest_.push_back(never);
}

void ParticlePool::prefetch_index() const {
  if (blocks_.empty() || blocks_.size() > small_pool_blocks) return;
  prefetch(soonest_.data(), soonest_.size() * sizeof(double));
  prefetch(&soonest_.back());
  prefetch(&blocks_.back(), sizeof(ParticleBlock));
}

void ParticlePool::prefetch_due(double time) const {
  if (blocks_.size() > small_pool_blocks) return;
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    if (soonest_[block] <= time) prefetch(&blocks_[block], sizeof(ParticleBlock));
  }
}

void ParticlePool::clear() {
  spawned = dropped = size_ = 0;
  blocks_.clear();
  soonest_.clear();
}

}  // namespace animkiln::detail
