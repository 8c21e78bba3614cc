#include <limits>

#include "cli/preview/files/encoders.h"
#include "cli/preview/files/palette.h"
#include "cli/preview/raster/lettering.h"
#include "cli/preview/raster/render.h"
#include "samples/viewer/stage/bones.h"
#include "samples/viewer/stage/framing.h"
#include "tests/cli/pictures.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

using namespace preview;

constexpr Color red{1, 0, 0}, green{0, 1, 0};
constexpr preview::Floor no_ground{{0, -1000, 0}};

/// Looks along -Z from where a metre at z = 0 is 20 pixels.
Camera facing_camera() {
  Camera camera({100, 100}, {});
  camera.eye = {0, 0, camera.focal / 20};
  return camera;
}

std::array<Vec3, 4> square(Vec3 center, float half) {
  return {center + Vec3{-half, -half, 0}, center + Vec3{half, -half, 0},
          center + Vec3{half, half, 0}, center + Vec3{-half, half, 0}};
}

Solid solid(const std::array<Vec3, 4>& corners, Color color) {
  return {{corners.begin(), corners.end()}, {}, {0, 1, 2, 0, 2, 3}, color};
}

Image picture(const Drawing& drawing) { return render(drawing, facing_camera(), no_ground); }

TEST_CASE("raster: +X is to the right, +Y is up, and what is twice as far is half as large") {
  const Region close =
      find_pixels(picture({.solids = {solid(square({1, 1.5F, 0}, 0.5F), red)}}), is_red);
  CHECK(close.count == 20 * 20);
  CHECK(close.center == near(Vec2{70, 20}, 0.01F));
  const Vec3 behind{1, 1.5F, -facing_camera().eye.z};
  const Region distant =
      find_pixels(picture({.solids = {solid(square(behind, 0.5F), red)}}), is_red);
  CHECK(distant.count == 10 * 10);
  CHECK(distant.center == near(Vec2{60, 35}, 0.01F));
}

TEST_CASE("raster: solids that pass through each other are cut where they meet, in any order") {
  std::array tilted = square({}, 1);
  for (Vec3& corner : tilted) corner.z = corner.x / 2;
  const Solid level = solid(square({}, 1), red), leaning = solid(tilted, green);
  for (const Image& image :
       {picture({.solids = {level, leaning}}), picture({.solids = {leaning, level}})}) {
    CHECK(is_red(image.at(49, 50)));
    CHECK(is_green(image.at(50, 50)));
  }
}

TEST_CASE("raster: an edge through a pixel gives a shade between its two sides") {
  const Image image = picture({.sprites = {{square({0.025F, 0, 0}, 1), {}, {}}}});
  CHECK(image.at(29, 50) == to_srgb(sky_color));
  CHECK(image.at(30, 50) == to_srgb(lerp(sky_color, Color{}, 0.5F)));
  CHECK(image.at(31, 50) == Rgb{255, 255, 255});
}

TEST_CASE("raster: a face toward the sun is brighter than one turned from it") {
  const auto brightness = [](Vec3 normal) {
    Solid lit = solid(square({}, 1), {0.5F, 0.5F, 0.5F});
    lit.normals.assign(4, normalize(normal));
    return picture({.solids = {lit}}).at(50, 50).g;
  };
  CHECK(brightness({0, 1, 1}) > brightness({0, -1, 1}) + 40);
}

TEST_CASE("raster: patches blend from back to front, once in each pixel, and hide behind solids") {
  const Color half_red{1, 0, 0, 0.5F}, half_green{0, 1, 0, 0.5F};
  const Patch front{square({0, 0, 1}, 1), half_red, half_red};
  const Patch back{square({}, 1), half_green, half_green};
  const Image layered = picture({.effects = {front, back}});
  for (int i = 32; i < 68; ++i) {
    CHECK(layered.at(i, 99 - i) == to_srgb(lerp(lerp(sky_color, green, 0.5F), red, 0.5F)));
  }
  const Patch glow{square({}, 1), {0.25F, 0, 0}, {0.25F, 0, 0}, Blending::additive};
  CHECK(picture({.effects = {glow, glow}}).at(50, 50) == to_srgb(sky_color + Color{0.5F, 0, 0}));
  const Solid wall = solid(square({0, 0, 2}, 1), green);
  CHECK(picture({.solids = {wall}, .effects = {front}}).pixels() ==
        picture({.solids = {wall}}).pixels());
}

TEST_CASE("raster: a cloud that is thinned out keeps its brightness") {
  const Color faint{1, 0, 0, 0.001F};
  for (const Blending blending : {Blending::additive, Blending::alpha}) {
    const Patch veil{square({}, 100), faint, faint, blending, Softness::round};
    const float expected = blending == Blending::additive
                               ? sky_color.r + 0.5F
                               : lerp(1, sky_color.r, std::pow(0.999F, 500.0F));
    const Rgb got = picture({.effects = std::vector<Patch>(500, veil)}).at(50, 50);
    CHECK(std::abs(got.r - to_srgb({expected}).r) <= 3);
  }
}

TEST_CASE("raster: the ground has a line for each cell, and takes a shadow") {
  Camera above({100, 100}, {0, 90});
  above.eye = {0.025F, above.focal / 20, 0.5F};
  const preview::Floor ground{{}, 1000, 1};
  const Image bare = render({}, above, ground);
  for (const int line : {9, 29, 49, 69, 89})
    CHECK(bare.at(line, 50).g > bare.at(line + 10, 50).g + 15);

  const Solid roof = solid({{{-1, 1, 1}, {1, 1, 1}, {1, 1, -1}, {-1, 1, -1}}}, red);
  const Image shaded = render({.solids = {roof}}, above, ground);
  const int darkest = bare.at(59, 50).g - 15;
  CHECK(find_pixels(shaded, [&](Rgb p) { return !is_red(p) && p.g < darkest; }).count > 400);
}

TEST_CASE("raster: what is behind the eye, enormous or not finite is left out") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  Drawing drawing;
  for (const Vec3 place :
       {Vec3{0, 0, 100}, Vec3{nan, 0, 0}, Vec3{1e30F, 0, 0}, Vec3{0, 0, HUGE_VALF}}) {
    drawing.solids.push_back(solid(square(place, 1), red));
    drawing.effects.push_back({square(place, 1), red, red});
    drawing.lines.push_back({{}, place, red});
    drawing.dots.push_back({place, red});
    drawing.labels.push_back({place, "lost", {255, 0, 0}});
  }
  CHECK(picture(drawing).pixels() == picture({}).pixels());
}

TEST_CASE("raster: text is written in any script that a font covers") {
  const auto written = [](std::string_view text) {
    Image image({60, line_height});
    write_text(image, 0, 0, text, {255, 255, 255});
    return image.pixels();
  };
  // These look alike in every font, which a box or a question mark would not.
  CHECK(written("\u041e") == written("O"));
  CHECK(written("\u0391") == written("A"));
  CHECK(written("\u0416") != written("\u0429"));
  CHECK(written("O") != written(""));
  CHECK(written("a\n\xff") != written("a"));
}

/// How much of the picture's height a square takes that moves by `step` in each of ten frames.
float framed_height(float size, Vec3 step, Tracking tracking) {
  Framing framing(Camera({120, 90}, {-35, 14}));
  const auto frame = [&](int i) {
    return Drawing{.solids = {solid(square(step * static_cast<float>(i), size / 2), red)}};
  };
  for (int i = 0; i < 10; ++i) framing.add(frame(i));
  const std::vector<Shot> shots = framing.shots(tracking, 3);
  Region seen;
  for (int i = 0; i < 10; ++i) {
    seen = find_pixels(render(frame(i), shots[i].camera, shots[i].ground), is_red);
    CHECK((seen.count > 0 && seen.low.x > 2 && seen.low.y > 2 && seen.high.x < 118 &&
           seen.high.y < 88));
  }
  return (seen.high.y - seen.low.y) / 90;
}

TEST_CASE("framing: the subject fills the picture at any scale, and is followed when it travels") {
  for (const float size : {0.001F, 1.0F, 5000.0F})
    CHECK(framed_height(size, {}, Tracking::automatic) > 0.7F);
  CHECK(framed_height(1, {1, 0, 0}, Tracking::automatic) > 0.7F);
  CHECK(framed_height(1, {1, 0, 0}, Tracking::fixed) < 0.3F);
}

TEST_CASE("framing: a stray spark and a far guide do not push the camera back") {
  const auto eye = [](const Drawing& drawing) {
    Framing framing(Camera({100, 100}, {}));
    framing.add(drawing);
    return framing.shots(Tracking::fixed, 1).front().camera.eye;
  };
  Drawing drawing{.effects = std::vector<Patch>(100, {square({}, 1), red, red})};
  const Vec3 before = eye(drawing);
  drawing.effects.push_back({square({500, 0, 0}, 1), red, red});
  drawing.dots.push_back({.at = {0, 500, 0}, .framed = false});
  CHECK(eye(drawing) == near(before));
}

TEST_CASE("bones: cameras, lights and the root's tether are no part of the body") {
  // A root, a chain of eight joints that starts a metre above it, a light and a camera with its
  // aim.
  std::vector<std::int16_t> parents{-1, 0, 1, 2, 3, 4, 5, 6, 7, 0, -1, 10};
  std::vector<Matrix> pose(1);
  for (int i = 0; i < 8; ++i) pose.push_back(to_matrix({{0, 1 + 0.2F * static_cast<float>(i), 0}}));
  for (const Vec3 apart : {Vec3{30, 9, 0}, Vec3{0, 2, 40}, Vec3{0, 2, 39.9F}})
    pose.push_back(to_matrix({apart}));
  CHECK(find_body(parents, pose).joints == std::vector{1, 2, 3, 4, 5, 6, 7, 8});

  parents.resize(3);
  CHECK(find_body(parents, pose).bones.size() >= 1);
  parents.resize(1);
  CHECK(find_body(parents, pose).joints == std::vector{0});
}

TEST_CASE("webp: a slow fade leaves no ghost") {
  const Animation fade{{32, 32}, 62, 30, [](int number) {
                         const auto level = static_cast<std::uint8_t>(100 - std::min(number, 60));
                         return Image({32, 32}, {level, level, level});
                       }};
  const ScratchFolder folder;
  const Movie movie = read_movie(folder.write("fade.webp", encode_webp(fade, 60)));
  REQUIRE(movie.frames.size() == 62);
  CHECK(std::abs(movie.frames.back().at(16, 16).g - 40) <= 2);
}

TEST_CASE("palette: few colours are kept exactly, and a small subject is not crowded out") {
  Image image({256, 256});
  for (int y = 0; y < 256; ++y) {
    for (int x = 0; x < 256; ++x)
      image.at(x, y) = {static_cast<std::uint8_t>(x / 4), static_cast<std::uint8_t>(y / 4), 40};
  }
  image.fill(0, 0, {3, 3}, {255, 200, 0});
  Palette palette({&image, 1}, 255);
  CHECK(palette.colors().size() == 255);
  CHECK(palette.colors()[palette.nearest({255, 200, 0})] == Rgb{255, 200, 0});
  int worst = 0;
  for (const Rgb pixel : image.pixels()) {
    const Rgb chosen = palette.colors()[palette.nearest(pixel)];
    worst = std::max({worst, std::abs(chosen.r - pixel.r), std::abs(chosen.g - pixel.g)});
  }
  CHECK(worst <= 6);  // 64 by 64 levels among 254 colours make cells about 4 wide.

  const Image plain({4, 4}, {11, 22, 33});
  CHECK(Palette({&plain, 1}, 255).colors() == std::vector<Rgb>{{11, 22, 33}});
}

}  // namespace
}  // namespace animkiln::test
