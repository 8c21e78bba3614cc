#include "cli/preview/raster/backdrop.h"

#include <algorithm>
#include <bit>

#include "cli/preview/raster/triangle.h"

namespace animkiln::preview {
namespace {

constexpr Color floor_color{0.075F, 0.084F, 0.110F};
constexpr Color grid_color{0.150F, 0.168F, 0.215F};
constexpr float shadow_depth = 0.62F;

/// Averages each value with those within `reach` steps of it.
std::vector<float> blur(const std::vector<float>& values, int step, int reach) {
  const int count = static_cast<int>(values.size());
  std::vector<float> blurred(count);
  for (int i = 0; i < count; ++i) {
    if (values[i] == 0) continue;
    const float share = values[i] / static_cast<float>(2 * reach + 1);
    for (int to = i - reach * step; to <= i + reach * step; to += step) {
      if (to >= 0 && to < count) blurred[to] += share;
    }
  }
  return blurred;
}

/// From 0 in the light to 1 in full shadow, for each pixel.
std::vector<float> cast_shadows(const Camera& camera, float height, std::span<const Solid> solids,
                                Vec3 toward_sun) {
  const Size size = camera.size;
  std::vector<std::uint8_t> covered(size.width * size.height);
  std::vector<Vec3> flat;
  for (const Solid& solid : solids) {
    flat.clear();
    for (const Vec3 point : solid.positions) {
      flat.push_back(camera.project(point - toward_sun * ((point.y - height) / toward_sun.y)));
    }
    for (std::size_t i = 0; i + 2 < solid.indices.size(); i += 3) {
      const std::uint32_t* corner = &solid.indices[i];
      rasterize(size, {flat[corner[0]], flat[corner[1]], flat[corner[2]]},
                [&](const Fragment& part) {
                  covered[part.y * size.width + part.x] |= static_cast<std::uint8_t>(part.covered);
                });
    }
  }
  const int reach = std::max(size.height / 240, 1);
  std::vector<float> shade(covered.size());
  for (int y = 0; y < size.height; ++y) {
    // The margin keeps the blur from wrapping round to the next row.
    for (int i = y * size.width + reach; i < (y + 1) * size.width - reach; ++i) {
      if (covered[i] != 0)
        shade[i] = static_cast<float>(std::popcount(covered[i])) / samples_per_pixel;
    }
  }
  return blur(blur(shade, 1, reach), size.width, reach);
}

/// How much of a pixel a grid line covers, given how far the coordinate moves in one pixel.
float on_grid(float coordinate, float per_pixel, float cell) {
  const float cells = coordinate / cell;
  const float pixels_away = std::abs(cells - std::rint(cells)) * cell / per_pixel;
  const float legible = std::clamp(cell / per_pixel / 4 - 0.5F, 0.0F, 1.0F);
  return pixels_away < 1 ? (1 - pixels_away) * legible : 0;
}

Color ground_color(const Camera& camera, const Floor& ground, Vec3 ray, float shade) {
  const float depth = (ground.center.y - camera.eye.y) / ray.y;
  const Vec3 point = camera.eye + ray * depth, out = (point - ground.center) / ground.radius;
  const float fade = 1 - dot(out, out);
  if (!(depth > 0 && fade > 0)) return sky_color;
  const auto moved = [&](Vec3 axis) {
    return (axis - ray * (axis.y / ray.y)) * (depth / camera.focal);
  };
  const Vec3 across = moved(camera.right), along = moved(camera.up);
  const float line =
      std::max(on_grid(point.x, std::abs(across.x) + std::abs(along.x), ground.cell),
               on_grid(point.z, std::abs(across.z) + std::abs(along.z), ground.cell));
  const Color lit = lerp(floor_color, grid_color, line) * (1 - shadow_depth * shade);
  return lerp(sky_color, lit, fade * fade);
}

}  // namespace

std::vector<Color> paint_backdrop(const Camera& camera, const Floor& ground,
                                  std::span<const Solid> solids, Vec3 toward_sun) {
  const std::vector<float> shade = cast_shadows(camera, ground.center.y, solids, toward_sun);
  std::vector<Color> colors;
  colors.reserve(shade.size());
  for (int y = 0; y < camera.size.height; ++y) {
    const Vec3 first = camera.ray(0.5F, static_cast<float>(y) + 0.5F);
    for (int x = 0; x < camera.size.width; ++x) {
      const Vec3 ray = first + camera.right * (static_cast<float>(x) / camera.focal);
      colors.push_back(ground_color(camera, ground, ray, shade[colors.size()]));
    }
  }
  return colors;
}

}  // namespace animkiln::preview
