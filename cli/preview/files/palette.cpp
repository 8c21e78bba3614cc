// Splits the colours, again and again, where that lessens the squared error most.
#include "cli/preview/files/palette.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace animkiln::preview {
namespace {

constexpr int cube_count = 1 << 21;

int cube_of(Rgb color) { return (color.r >> 1) << 14 | (color.g >> 1) << 7 | color.b >> 1; }

struct Swatch {
  std::array<double, 3> channels;
  double weight;
};

std::vector<Swatch> swatches_of(std::span<const Image> pictures) {
  std::vector<std::uint32_t> counts(cube_count);
  std::vector<Rgb> seen;
  for (const Image& picture : pictures) {
    for (const Rgb pixel : picture.pixels()) {
      if (counts[cube_of(pixel)]++ == 0) seen.push_back(pixel);
    }
  }
  std::vector<Swatch> swatches;
  swatches.reserve(seen.size());
  for (const Rgb color : seen) {
    // By their plain counts, the backdrop's colours would crowd out those of a small subject.
    swatches.push_back(
        {{1.0 * color.r, 1.0 * color.g, 1.0 * color.b}, std::pow(counts[cube_of(color)], 0.7)});
  }
  return swatches;
}

struct Group {
  explicit Group(std::span<Swatch> members) : swatches(members) {
    double total = 0;
    for (const Swatch& swatch : swatches) total += swatch.weight;
    for (int channel = 0; channel < 3; ++channel) {
      double spread = 0;
      for (const auto& [at, weight] : swatches) mean[channel] += at[channel] * weight / total;
      for (const auto& [at, weight] : swatches)
        spread += std::pow(at[channel] - mean[channel], 2) * weight;
      if (spread <= error) continue;
      error = spread;
      widest = channel;
    }
  }

  std::span<Swatch> swatches;
  std::array<double, 3> mean{};
  double error = 0;  ///< Along the widest channel.
  int widest = 0;
};

}  // namespace

Palette::Palette(std::span<const Image> pictures, std::size_t limit) : known_(cube_count, -1) {
  std::vector<Swatch> swatches = swatches_of(pictures);
  std::vector<Group> groups{Group(swatches)};
  while (groups.size() < limit) {
    Group& worst =
        *std::max_element(groups.begin(), groups.end(),
                          [](const Group& a, const Group& b) { return a.error < b.error; });
    if (worst.error < 0.1) break;
    const std::span<Swatch> all = worst.swatches;
    const auto middle = std::partition(all.begin(), all.end(), [&](const Swatch& swatch) {
      return swatch.channels[worst.widest] < worst.mean[worst.widest];
    });
    worst = Group({all.begin(), middle});
    groups.emplace_back(std::span(middle, all.end()));
  }
  const auto level = [](double mean) { return static_cast<std::uint8_t>(std::lround(mean)); };
  for (const Group& group : groups) {
    colors_.push_back({level(group.mean[0]), level(group.mean[1]), level(group.mean[2])});
  }
}

std::uint8_t Palette::nearest(Rgb color) {
  std::int16_t& known = known_[cube_of(color)];
  if (known < 0) {
    const auto error = [color](Rgb other) {
      const int r = color.r - other.r, g = color.g - other.g, b = color.b - other.b;
      return 3 * r * r + 4 * g * g + 2 * b * b;
    };
    const auto best = std::min_element(colors_.begin(), colors_.end(),
                                       [&](Rgb a, Rgb b) { return error(a) < error(b); });
    known = static_cast<std::int16_t>(best - colors_.begin());
  }
  return static_cast<std::uint8_t>(known);
}

}  // namespace animkiln::preview
