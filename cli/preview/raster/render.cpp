#include "cli/preview/raster/render.h"

#include <algorithm>
#include <utility>

#include "cli/preview/raster/lettering.h"
#include "cli/preview/raster/triangle.h"

namespace animkiln::preview {
namespace {

template <class T>
T mix(const std::array<T, 3>& corners, Vec3 shares) {
  return corners[0] * shares.x + corners[1] * shares.y + corners[2] * shares.z;
}

/// A warm sun over the camera's shoulder, a cool sky, and a rim that parts a shape from the dark.
struct Lighting {
  explicit Lighting(const Camera& camera)
      : toward_eye(-camera.forward),
        toward_sun(normalize(cross(camera.right, {0, 1, 0}) * 0.6F - camera.right * 0.55F +
                             Vec3{0, 1.05F, 0})),
        halfway(normalize(toward_sun + toward_eye)) {}

  Color shade(Color albedo, Vec3 normal) const {
    const float sun = std::max(dot(normal, toward_sun), 0.0F);
    const float facing = std::clamp(dot(normal, toward_eye), 0.0F, 1.0F), edge = 1 - facing;
    const Color ambient =
        lerp(Color{0.11F, 0.10F, 0.10F}, Color{0.20F, 0.23F, 0.30F}, normal.y / 2 + 0.5F);
    const Color light = ambient + Color{0.84F, 0.78F, 0.68F} * sun + Color{} * (0.16F * facing);
    float gloss = std::max(dot(normal, halfway), 0.0F);
    for (int squaring = 0; squaring < 5; ++squaring) gloss = gloss > 1e-3F ? gloss * gloss : 0;
    return albedo * light + Color{} * (0.06F * gloss) +
           Color{0.07F, 0.09F, 0.13F} * (edge * edge * edge);
  }

  Vec3 toward_eye, toward_sun, halfway;
};

/// The share of an image that one pixel of a projected triangle covers.
float footprint_of(const std::array<Vec2, 3>& uvs, const std::array<Vec3, 3>& corners) {
  const Vec2 u = uvs[1] - uvs[0], v = uvs[2] - uvs[0];
  return std::abs((u.x * v.y - u.y * v.x) /
                  cross(corners[1] - corners[0], corners[2] - corners[0]).z);
}

/// The samples of a pixel that a surface fills. A translucent one fills its share of them.
unsigned coverage_of(const MeshShading& shading, float alpha) {
  constexpr unsigned all = (1U << samples_per_pixel) - 1;
  if (shading.alpha_mode == AlphaMode::opaque || !(alpha < 1)) return all;
  if (shading.alpha_mode == AlphaMode::mask) return alpha >= shading.alpha_cutoff ? all : 0;
  return (1U << std::lround(std::max(alpha, 0.0F) * samples_per_pixel)) - 1;
}

class Canvas {
 public:
  Canvas(const Camera& camera, std::vector<Color> backdrop)
      : camera_(camera), backdrop_(std::move(backdrop)), slots_(backdrop_.size()) {}

  void draw(const Solid& solid, const Lighting& lighting) {
    std::vector<Vec3> projected;
    projected.reserve(solid.positions.size());
    for (const Vec3 point : solid.positions) projected.push_back(camera_.project(point));
    for (std::size_t i = 0; i + 2 < solid.indices.size(); i += 3) {
      const auto corners = [index = &solid.indices[i]](const auto& of) {
        return std::array{of[index[0]], of[index[1]], of[index[2]]};
      };
      // Both sides are lit, so open and mirrored meshes look right.
      const auto [a, b, c] = corners(solid.positions);
      Vec3 face = normalize(cross(normalize(b - a), normalize(c - a)));
      if (dot(face, camera_.eye - a) < 0) face = -face;
      const auto normals =
          solid.normals.empty() ? std::array{face, face, face} : corners(solid.normals);
      const float side = dot(mix(normals, {1, 1, 1}), face) < 0 ? -1 : 1;
      const float footprint =
          solid.bitmap ? footprint_of(corners(solid.uvs), corners(projected)) : 0;
      rasterize(camera_.size, corners(projected), [&](Fragment part) {
        bool is_seen = false;
        each_visible(part, [&](Sample&, float) { is_seen = true; });
        if (!is_seen) return;
        Color albedo = solid.color;
        if (!solid.colors.empty()) albedo = albedo * mix(corners(solid.colors), part.shares);
        if (solid.bitmap)
          albedo = albedo * solid.bitmap->sample(mix(corners(solid.uvs), part.shares), footprint,
                                                 solid.texture);
        part.covered &= coverage_of(solid.shading, albedo.a);
        const Color color =
            lighting.shade(albedo, normalize(mix(normals, part.shares) * side, face));
        each_visible(part, [&](Sample& sample, float nearness) { sample = {color, nearness}; });
      });
    }
  }

  /// As if it were drawn `times` times over.
  void draw(const Patch& patch, int times) {
    std::array<Vec3, 4> corners;
    for (int i = 0; i < 4; ++i) corners[i] = camera_.project(patch.corners[i]);
    const Vec2 first = patch.first_uv, third = patch.third_uv;
    const float footprint =
        footprint_of({first, {third.x, first.y}, third}, {corners[0], corners[1], corners[2]});
    quad(corners, patch.blending, [&](Vec2 at) {
      Color color = lerp(patch.color, patch.end_color, at.y / 2 + 0.5F);
      if (patch.bitmap) {
        const Vec2 uv{lerp(first.x, third.x, at.x / 2 + 0.5F),
                      lerp(first.y, third.y, at.y / 2 + 0.5F)};
        color = color *
                patch.bitmap->sample(uv, footprint,
                                     {.wrap_u = TextureWrap::clamp, .wrap_v = TextureWrap::clamp});
      } else if (patch.softness != Softness::none) {
        const float inside = 1 - (patch.softness == Softness::round ? dot(at, at) : at.x * at.x);
        color.a *= inside > 0 ? inside * inside * (3 - 2 * inside) : 0;
      }
      if (times == 1) return color;
      const auto layers = static_cast<float>(times);
      if (patch.blending == Blending::additive) return color * Color{layers, layers, layers};
      color.a = 1 - std::pow(std::max(1 - color.a, 0.0F), layers);
      return color;
    });
  }

  void draw(const Line& line) {
    const Vec3 from = overlaid(line.from), to = overlaid(line.to);
    const Vec3 side = normalize(Vec3{from.y - to.y, to.x - from.x, 0}) * (line.width / 2);
    quad({from - side, from + side, to + side, to - side}, Blending::alpha,
         [&](Vec2) { return line.color; });
  }

  void draw(const Dot& mark) {
    const float reach = mark.radius + 1;
    const Vec3 center = overlaid(mark.at), x{reach, 0, 0}, y{0, reach, 0};
    quad({center - x - y, center + x - y, center + x + y, center - x + y}, Blending::alpha,
         [&](Vec2 at) {
           const float inside = mark.radius + 0.5F - std::sqrt(dot(at, at)) * reach;
           Color color = mark.color;
           color.a *= mark.hollow ? std::min(inside, 2.6F - inside) : inside;
           return color;
         });
  }

  Image resolve() const {
    Image image(camera_.size);
    for (int y = 0, i = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x, ++i) {
        image.at(x, y) = to_srgb(slots_[i] == 0 ? backdrop_[i] : average(pixels_[slots_[i] - 1]));
      }
    }
    return image;
  }

 private:
  struct Sample {
    Color color;
    float nearness = 0;
  };
  using Pixel = std::array<Sample, samples_per_pixel>;

  static Color average(const Pixel& pixel) {
    Color sum{0, 0, 0, 0};
    for (const auto& [color, nearness] : pixel) {
      sum = sum + Color{std::min(color.r, 1.0F), std::min(color.g, 1.0F), std::min(color.b, 1.0F)};
    }
    return sum * (1.0F / samples_per_pixel);
  }

  /// Most pixels show only the backdrop, and never get samples of their own.
  Pixel& pixel(const Fragment& part) {
    const int index = part.y * camera_.size.width + part.x;
    if (slots_[index] == 0) {
      pixels_.emplace_back().fill({backdrop_[index]});
      slots_[index] = static_cast<std::uint32_t>(pixels_.size());
    }
    return pixels_[slots_[index] - 1];
  }

  template <class Paint>
  void each_visible(const Fragment& part, Paint paint) {
    Pixel& samples = pixel(part);
    for (int i = 0; i < samples_per_pixel; ++i) {
      if ((part.covered >> i & 1) != 0 && part.nearness[i] > samples[i].nearness) {
        paint(samples[i], part.nearness[i]);
      }
    }
  }

  /// `shade` gets a place on the quad, from -1 to 1 both ways.
  template <class Shade>
  void quad(const std::array<Vec3, 4>& corners, Blending blending, Shade shade) {
    constexpr std::array<Vec2, 4> places{{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}};
    for (const int second : {1, 2}) {
      const std::array at{places[0], places[second], places[second + 1]};
      rasterize(camera_.size, {corners[0], corners[second], corners[second + 1]},
                [&](const Fragment& part) {
                  const Color color = shade(mix(at, part.shares));
                  if (!(color.a > 0)) return;
                  const float alpha = std::min(color.a, 1.0F),
                              kept = blending == Blending::additive ? 1 : 1 - alpha;
                  each_visible(part, [&](Sample& sample, float) {
                    sample.color = sample.color * kept + color * alpha;
                  });
                });
    }
  }

  /// Projects a point, and brings it in front of all that has depth.
  Vec3 overlaid(Vec3 point) const {
    const Vec3 projected = camera_.project(point);
    return {projected.x, projected.y, projected.z > 0 ? 1e-12F : 0};
  }

  const Camera& camera_;
  std::vector<Color> backdrop_;
  std::vector<std::uint32_t> slots_;  ///< One more than each pixel's place in `pixels_`, or 0.
  std::vector<Pixel> pixels_;
};

std::vector<const Patch*> far_to_near(const Drawing& drawing, const Camera& camera) {
  const auto depth = [&](const Patch* patch) {
    return dot(patch->corners[0] + patch->corners[2], camera.forward);
  };
  std::vector<const Patch*> patches;
  for (const auto* list : {&drawing.sprites, &drawing.effects}) {
    for (const Patch& patch : *list) {
      if (std::isfinite(depth(&patch))) patches.push_back(&patch);
    }
  }
  std::stable_sort(patches.begin(), patches.end(),
                   [&](const Patch* a, const Patch* b) { return depth(a) > depth(b); });
  return patches;
}

/// How many round patches each one that is drawn must stand for, so that a cloud which covers the
/// picture hundreds of times over takes no longer than a thick one.
int thinning(const Drawing& drawing, const Camera& camera) {
  constexpr float most_layers = 24;
  const auto picture = static_cast<float>(camera.size.width * camera.size.height);
  float layers = 0;
  for (const Patch& patch : drawing.effects) {
    const Vec3 corner = camera.project(patch.corners[0]);
    const float area = std::abs(
        cross(camera.project(patch.corners[1]) - corner, camera.project(patch.corners[3]) - corner)
            .z);
    if (corner.z > 0 && area > 0) layers += std::min(area / picture, 1.0F);
  }
  return 1 + static_cast<int>(layers / most_layers);
}

void write_label(Image& image, const Label& label, const Camera& camera) {
  const Vec3 at = camera.project(label.at);
  if (!(at.z > 0 && std::abs(at.x) < 1e5F && std::abs(at.y) < 1e5F)) return;
  const int anchor = static_cast<int>(at.x), width = text_width(label.text);
  const int x = anchor + 8 + width < image.width() ? anchor + 8 : anchor - 8 - width;
  const int y = static_cast<int>(at.y) - line_height;
  write_text(image, x + 1, y + 1, label.text, to_srgb(sky_color));
  write_text(image, x, y, label.text, label.color);
}

}  // namespace

Image render(const Drawing& drawing, const Camera& camera, const Floor& ground) {
  const Lighting lighting(camera);
  Canvas canvas(camera, paint_backdrop(camera, ground, drawing.solids, lighting.toward_sun));
  for (const Solid& solid : drawing.solids) canvas.draw(solid, lighting);
  const int one_in = thinning(drawing, camera);
  int particles = 0;
  for (const Patch* patch : far_to_near(drawing, camera)) {
    const bool is_particle = patch->softness == Softness::round;
    if (!is_particle || particles++ % one_in == 0) canvas.draw(*patch, is_particle ? one_in : 1);
  }
  for (const Line& line : drawing.lines) canvas.draw(line);
  for (const Dot& mark : drawing.dots) canvas.draw(mark);
  Image image = canvas.resolve();
  for (const Label& label : drawing.labels) write_label(image, label, camera);
  return image;
}

}  // namespace animkiln::preview
