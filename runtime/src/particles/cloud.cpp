#include "runtime/src/particles/cloud.h"

namespace animkiln::detail {
namespace {

// Larger clouds have enough work of their own to overlap their fetches.
constexpr std::size_t small_cloud_blocks = 64;

std::size_t blocks_for(std::size_t particles) {
  return (particles + Cloud::lanes - 1) / Cloud::lanes;
}

}  // namespace

// The first growth takes all that the effect can need, so a steady emitter allocates once.
void Cloud::add_block(const Species& species) {
  const std::size_t count = blocks_.size();
  if (count == blocks_.capacity()) {
    const std::size_t expected = blocks_for(species.expected);
    const std::size_t doubled = std::min(2 * count + 1, blocks_for(species.desc.max_particles));
    blocks_.reserve(count < expected ? expected : doubled);
    soonest_.reserve(blocks_.capacity());
  }
  blocks_.emplace_back();
  soonest_.push_back(never);
}

void Cloud::prefetch_index() const {
  if (blocks_.empty() || blocks_.size() > small_cloud_blocks) return;
  prefetch(soonest_.data(), soonest_.size() * sizeof(double));
  prefetch(&soonest_.back());
  prefetch(&blocks_.back(), sizeof(ParticleBlock));
}

void Cloud::prefetch_due(double time) const {
  if (blocks_.size() > small_cloud_blocks) return;
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    if (soonest_[block] <= time) prefetch(&blocks_[block], sizeof(ParticleBlock));
  }
}

void Cloud::clear() {
  spawned = dropped = size_ = 0;
  blocks_.clear();
  soonest_.clear();
}

}  // namespace animkiln::detail
