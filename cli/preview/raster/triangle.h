#pragma once

#include <animkiln/math.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "cli/preview/raster/image.h"

namespace animkiln::preview {

inline constexpr int samples_per_pixel = 4;

/// The part of a triangle that lies in one pixel.
struct Fragment {
  int x = 0, y = 0;
  unsigned covered = 0;                           ///< A bit for each sample.
  std::array<float, samples_per_pixel> nearness;  ///< One over the depth at each.
  Vec3 shares;                                    ///< Of each corner, at a sample that is covered.
};

/// Calls `visit(fragment)` for each pixel that a projected triangle touches, whichever way it
/// faces. Coordinates are snapped to integers, so triangles that share an edge neither overlap nor
/// leave a crack. One that reaches behind the eye, or is not finite, is left out.
template <class Visit>
void rasterize(Size size, const std::array<Vec3, 3>& corners, Visit visit) {
  constexpr std::int64_t unit = 256;
  constexpr float farthest = 1e6F;
  // A rotated grid gives edges that are nearly level or upright four shades.
  constexpr std::int64_t offsets[samples_per_pixel][2] = {
      {96, 32}, {224, 96}, {32, 160}, {160, 224}};

  std::array<std::int64_t, 3> xs{}, ys{};
  for (int i = 0; i < 3; ++i) {
    const Vec3 corner = corners[i];
    if (!(corner.z > 0 && std::abs(corner.x) < farthest && std::abs(corner.y) < farthest)) return;
    xs[i] = static_cast<std::int64_t>(corner.x * unit);
    ys[i] = static_cast<std::int64_t>(corner.y * unit);
  }
  const std::int64_t area = (xs[1] - xs[0]) * (ys[2] - ys[0]) - (ys[1] - ys[0]) * (xs[2] - xs[0]);
  if (area == 0) return;

  // The edge across from each corner, as a x + b y + c, which is not negative inside.
  std::array<std::int64_t, 3> a{}, b{}, c{};
  std::array<float, 3> scale{};
  for (int i = 0; i < 3; ++i) {
    int from = (i + 1) % 3, to = (i + 2) % 3;
    if (area < 0) std::swap(from, to);
    a[i] = ys[from] - ys[to];
    b[i] = xs[to] - xs[from];
    const bool owns_edge = a[i] > 0 || (a[i] == 0 && b[i] > 0);
    c[i] = -a[i] * xs[from] - b[i] * ys[from] - (owns_edge ? 0 : 1);
    scale[i] = 1 / (static_cast<float>(std::abs(area)) * corners[i].z);
  }
  const auto pixels = [](const std::array<std::int64_t, 3>& values, int count) {
    const auto [low, high] = std::minmax({values[0], values[1], values[2]});
    return std::pair(std::max(static_cast<int>(low / unit), 0),
                     std::min(static_cast<int>(high / unit), count - 1));
  };
  const auto [left, right] = pixels(xs, size.width);
  const auto [top, bottom] = pixels(ys, size.height);

  for (int y = top; y <= bottom; ++y) {
    // Most of a thin triangle's box is empty, so each row starts and ends where the edges allow.
    std::int64_t first = left, last = right;
    for (int i = 0; i < 3 && right - left > 4; ++i) {
      const std::int64_t at_best = b[i] * (y + (b[i] > 0 ? 1 : 0)) * unit + c[i];
      if (a[i] > 0) first = std::max(first, -at_best / (a[i] * unit) - 1);
      if (a[i] < 0) last = std::min(last, at_best / (-a[i] * unit));
    }
    for (std::int64_t x = first; x <= last; ++x) {
      Fragment fragment{static_cast<int>(x), y};
      for (int sample = 0; sample < samples_per_pixel; ++sample) {
        const std::int64_t at_x = x * unit + offsets[sample][0],
                           at_y = y * unit + offsets[sample][1];
        const auto edge = [&](int i) { return a[i] * at_x + b[i] * at_y + c[i]; };
        if ((edge(0) | edge(1) | edge(2)) < 0) continue;
        const auto share = [&](int i) { return static_cast<float>(edge(i)) * scale[i]; };
        fragment.covered |= 1U << sample;
        fragment.shares = {share(0), share(1), share(2)};
        fragment.nearness[sample] = dot(fragment.shares, {1, 1, 1});
      }
      if (fragment.covered == 0) continue;
      fragment.shares = fragment.shares / dot(fragment.shares, {1, 1, 1});
      visit(fragment);
    }
  }
}

}  // namespace animkiln::preview
