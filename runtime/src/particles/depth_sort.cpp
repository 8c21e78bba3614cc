#include <array>
#include <bit>
#include <utility>

#include "runtime/src/particles/instances.h"

namespace animkiln::detail {

void DepthSorter::reserve(std::size_t count) {
  entries_.reserve(count);
  spare_.reserve(count);
}

// A radix sort: the bits of a float that is not negative order as the float does.
void DepthSorter::sort(std::span<const ParticleInstance> from, Vec3 eye,
                       std::span<ParticleInstance> to) {
  constexpr int digit_bits = 8;
  constexpr std::uint32_t digit_mask = (1U << digit_bits) - 1;
  std::array<std::array<std::uint32_t, digit_mask + 1>, 32 / digit_bits> counts{};
  entries_.resize(from.size());
  spare_.resize(from.size());
  for (std::uint32_t i = 0; i < from.size(); ++i) {
    const Vec3 away = from[i].position - eye;
    std::uint32_t key = ~std::bit_cast<std::uint32_t>(dot(away, away));
    entries_[i] = {key, i};
    for (auto& digit_counts : counts)
      ++digit_counts[std::exchange(key, key >> digit_bits) & digit_mask];
  }

  int shift = 0;
  for (auto& starts : counts) {
    std::uint32_t total = 0;
    for (std::uint32_t& start : starts) total += std::exchange(start, total);
    for (const Entry& entry : entries_) spare_[starts[entry.key >> shift & digit_mask]++] = entry;
    entries_.swap(spare_);
    shift += digit_bits;
  }
  for (std::size_t i = 0; i < from.size(); ++i) to[i] = from[entries_[i].index];
}

}  // namespace animkiln::detail
