#pragma once

#include <animkiln/math.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "bitmap.h"
#include "srgb.h"

// What one frame shows, in world space.
namespace animkiln::preview {

/// Dark, so that additive effects show.
inline constexpr Color sky_color{0.017F, 0.020F, 0.030F};

/// A level floor with a grid, which fades away from its centre. It hides nothing.
struct Floor {
  Vec3 center;
  float radius = 1;
  float cell = 1;
};

/// Lit, and casting a shadow.
struct Solid {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;  ///< Without them it is shaded flat.
  std::vector<std::uint32_t> indices;
  Color color;
  std::vector<Color> colors;  ///< Empty, or one for each position, as are the `uvs`.
  std::vector<Vec2> uvs;
  std::shared_ptr<const Bitmap> bitmap;
  MeshTexture texture;
  MeshShading shading;
};

enum class Blending : std::uint8_t { alpha, additive };

/// How a patch thins out toward its edges.
enum class Softness : std::uint8_t { none, round, across };

/// An unlit quad that solids hide: a sprite, a particle or a piece of a trail.
struct Patch {
  std::array<Vec3, 4> corners;  ///< In order round it. From the first to the second is `across`.
  Color color;                  ///< At the first two corners,
  Color end_color;              ///< and at the last two.
  Blending blending = Blending::alpha;
  Softness softness = Softness::none;
  std::shared_ptr<const Bitmap> bitmap;
  Vec2 first_uv, third_uv;  ///< At those corners.
};

/// Lines, dots and labels lie over everything else, and are sized in pixels.
struct Line {
  Vec3 from, to;
  Color color;
  float width = 1.5F;
  bool framed = true;  ///< Whether the camera must keep it in view.
};

struct Dot {
  Vec3 at;
  Color color;
  float radius = 3;
  bool hollow = false;
  bool framed = true;
};

struct Label {
  Vec3 at;
  std::string text;
  Rgb color;
};

struct Drawing {
  std::vector<Solid> solids;
  std::vector<Patch> sprites;
  std::vector<Patch> effects;  ///< The camera may leave a few strays among these out.
  std::vector<Line> lines;
  std::vector<Dot> dots;
  std::vector<Label> labels;
  std::vector<std::string> notes;  ///< Listed in a corner.
  int paths = 0;                   ///< How many followers have drawn theirs.
};

}  // namespace animkiln::preview
