#include <animkiln/bundle.h>
#include <animkiln/spline.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "runtime/src/math/seeds.h"
#include "tests/support/near.h"

using namespace animkiln;
using namespace animkiln::test;

namespace {

struct Measured {
  explicit Measured(std::vector<Vec3> given, bool constant_speed = false)
      : points(std::move(given)),
        stations(SplinePath::station_count(points.size())),
        path(SplinePath::measure(points, stations, constant_speed)) {}

  std::vector<Vec3> points;
  std::vector<SplineStation> stations;
  SplinePath path;
};

const std::vector<Vec3> arch = {{0, 0, 0}, {0, 4, 0}, {4, 4, 0}, {4, 0, 0}};
const std::vector<Vec3> straight = {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}, {0, 0, 3}};

float fraction(int step, int steps) { return static_cast<float>(step) / static_cast<float>(steps); }

Vec3 random_point(detail::SeededRandom& random) {
  return {random.signed_unit(), random.signed_unit(), random.signed_unit()};
}

/// A helix about +Y of radius 1, by segments that match its points and slopes.
std::vector<Vec3> helix(float rise, int segments, float angle) {
  const auto at = [&](float a) { return Vec3{std::sin(a), rise * a, std::cos(a)}; };
  const auto slope = [&](float a) { return Vec3{std::cos(a), rise, -std::sin(a)}; };
  const float step = angle / static_cast<float>(segments);
  std::vector<Vec3> points = {at(0)};
  for (int i = 0; i < segments; ++i) {
    const float a = step * static_cast<float>(i);
    points.push_back(at(a) + slope(a) * (step / 3));
    points.push_back(at(a + step) - slope(a + step) * (step / 3));
    points.push_back(at(a + step));
  }
  return points;
}

Result<Bundle> spline_bundle(const SplineDesc& desc) {
  BundleBuilder builder;
  builder.add("s", encode(desc));
  return builder.finish();
}

}  // namespace

TEST_CASE("spline: points follow the Bernstein form, and t is clamped") {
  const Measured spline(arch);
  CHECK(spline.path.point(0.5F) == near(Vec3{2, 3, 0}));
  CHECK(spline.path.point(0.25F) == near(Vec3{0.625F, 2.25F, 0}));
  CHECK(spline.path.point(-1) == arch.front());
  CHECK(spline.path.point(7) == arch.back());
  CHECK(spline.path.point(std::numeric_limits<float>::quiet_NaN()) == arch.front());
  CHECK(spline.path.tangent(0.5F) == near(Vec3{1, 0, 0}));
  // Its speed is 12(1 - 2u + 2u²), whose integral is 8.
  CHECK(spline.path.length() == near(8.0F));
  CHECK(spline.path.speed(0.5F) == near(6.0F));
}

TEST_CASE("spline: segments share t equally, or by length at constant speed") {
  const std::vector<Vec3> points = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 1},
                                    {0, 0, 2}, {0, 0, 8}, {0, 0, 10}};
  CHECK(Measured(points).path.point(0.5F) == Vec3{0, 0, 1});

  const Measured steady(points, true);
  for (int i = 0; i <= 200; ++i) {
    CHECK(steady.path.point(fraction(i, 200)) == near(Vec3{0, 0, 10 * fraction(i, 200)}));
  }
  CHECK(steady.path.point(1) == points.back());
}

TEST_CASE("spline: the frame starts as +Y × tangent") {
  const SplineFrame forward = Measured(straight).path.frame(0.3F);
  CHECK(forward.binormal == near(Vec3{1, 0, 0}));
  CHECK(forward.normal == near(Vec3{0, 1, 0}));

  // It sets out straight up and leans to +X, and +Y × +X is -Z.
  const Measured upright(arch);
  for (int i = 0; i <= 20; ++i) {
    CHECK(upright.path.frame(fraction(i, 20)).binormal == near(Vec3{0, 0, -1}));
  }
  CHECK(Measured({{0, 0, 0}, {0, 1, 0}, {0, 2, 0}, {0, 3, 0}}).path.frame(1).binormal ==
        near(Vec3{1, 0, 0}));
}

TEST_CASE("spline: the frame does not twist, so on a helix it lags by the torsion") {
  constexpr float rise = 0.5F;
  const Measured coil(helix(rise, 32, 2 * pi));
  // After a whole turn the tangent is back, and the frame has turned about it by -torsion × length.
  const SplineFrame start = coil.path.frame(0);
  const Quat lag = from_axis_angle(start.tangent, -2 * pi * rise / std::hypot(1.0F, rise));
  CHECK(coil.path.frame(1).binormal == near(rotate(lag, start.binormal), 1e-3F));
  CHECK(coil.path.length() == near(2 * pi * std::hypot(1.0F, rise), 1e-3F));
}

TEST_CASE("spline: the frame never flips through a loop, an S or a corner") {
  const std::vector<std::vector<Vec3>> upright_paths = {
      {{0, 0, 0}, {0, 0, 3}, {0, 3, 3}, {0, 3, 0}, {0, 3, -3}, {0, 0, -3}, {0, 0, 1}},
      {{0, 0, 0}, {0, 2, 1}, {0, -2, 2}, {0, 0, 3}},
      {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}, {0, 0, 3}, {0, 1, 3}, {0, 2, 3}, {0, 3, 3}}};
  for (const auto& points : upright_paths) {
    const Measured spline(points);
    for (int i = 0; i <= 300; ++i) {
      CHECK(spline.path.frame(fraction(i, 300)).binormal == near(Vec3{1, 0, 0}));
    }
  }
}

TEST_CASE("spline: handles that lie on their points still give a direction") {
  const Vec3 a{1, 2, 3};
  const Vec3 b{5, 2, 3};
  const std::vector<std::vector<Vec3>> along_x = {
      {a, a, b, b}, {a, a, a, b}, {a, b, b, b}, {a, a, a, a, a, b, b}, {a, a, b, b, b, b, b}};
  for (const auto& points : along_x) {
    for (const bool constant_speed : {false, true}) {
      const Measured spline(points, constant_speed);
      CHECK(spline.path.length() == near(4.0F));
      for (int i = 0; i <= 64; ++i) {
        const SplineFrame frame = spline.path.frame(fraction(i, 64));
        CHECK(frame.tangent == near(Vec3{1, 0, 0}));
        CHECK(frame.normal == near(Vec3{0, 1, 0}));
      }
    }
  }

  const Measured dot_only({a, a, a, a}, true);
  CHECK(dot_only.path.frame(0.4F).point == near(a));
  CHECK(dot_only.path.frame(0.4F).tangent == near(Vec3{0, 0, 1}));
  CHECK(dot_only.path.nearest(b) == 0);
}

TEST_CASE("spline: a path that doubles back stays upright") {
  const Measured spline({{0, 0, 0}, {0, 0, 4}, {0, 0, 3}, {0, 0, 0}});
  for (int i = 0; i <= 100; ++i) {
    CHECK(spline.path.frame(fraction(i, 100)).normal == near(Vec3{0, 1, 0}));
  }
}

TEST_CASE("spline: length, frame and nearest point agree with dense sampling of random paths") {
  detail::SeededRandom random(7);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<Vec3> points(7);
    for (Vec3& point : points) point = random_point(random) * 5;
    const Measured spline(points, trial % 2 == 0);
    const Vec3 probe = random_point(random) * 6;

    float travelled = 0;
    float least = distance(points[0], probe);
    for (int i = 1; i <= 4000; ++i) {
      const Vec3 here = spline.path.point(fraction(i, 4000));
      travelled += distance(here, spline.path.point(fraction(i - 1, 4000)));
      least = std::min(least, distance(here, probe));
    }
    CHECK(spline.path.length() == near(travelled, 0.02F));
    CHECK(distance(spline.path.point(spline.path.nearest(probe)), probe) <= least + 1e-3F);

    const SplineFrame frame = spline.path.frame(std::abs(random.signed_unit()));
    CHECK(cross(frame.binormal, frame.normal) == near(frame.tangent));
  }
}

TEST_CASE("spline: too few points or stations give the default path") {
  std::vector<SplineStation> few(3);
  CHECK(SplinePath::measure(arch, few).points().empty());
  CHECK(Measured({{1, 1, 1}, {2, 2, 2}}).path.frame(0.5F).point == Vec3{});
}

TEST_CASE("spline: offsets add up, and taper to nothing at both ends") {
  SplineDesc desc{.points = straight};
  desc.offsets = {.orbit = {0.5F, 1}, .horizontal = {1, 1}, .vertical = {2, 1}};
  const Bundle bundle = must(spline_bundle(desc));
  const Spline spline = must(bundle.find<Spline>("s"));
  const float taper = std::sqrt(0.5F);
  CHECK(spline.offset_point(0.25F) == near(Vec3{taper, 2.5F * taper, 0.75F}));
  CHECK(spline.offset_point(0) == straight.front());
  CHECK(spline.offset_point(1) == straight.back());

  desc.offsets.taper = false;
  CHECK(desc.offsets.at(0) == near(Vec2{0.5F, 0}));
  CHECK(desc.offsets.at(0.25F) == near(Vec2{1, 2.5F}));
}

TEST_CASE("spline: a seed mirrors about half of the paths, and keeps their ends") {
  const std::vector<Vec3> bent = {{0, 0, 0}, {2, 1, 1}, {3, 1, 2}, {0, 0, 3}};
  int mirrored = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    std::vector<Vec3> points = bent;
    SplineRandom{.reflect = true}.apply(points, seed);
    if (points == bent) continue;
    ++mirrored;
    CHECK(points == std::vector<Vec3>{{0, 0, 0}, {-2, 1, 1}, {-3, 1, 2}, {0, 0, 3}});
  }
  CHECK(mirrored > 70);
  CHECK(mirrored < 130);
}

TEST_CASE("spline: jitter moves handles alone, within its reach, and keeps joins smooth") {
  const std::vector<Vec3> smooth = {{0, 0, 0}, {0, 1, 1}, {0, 1, 2}, {0, 1, 3},
                                    {0, 1, 6}, {0, 1, 7}, {0, 0, 8}};
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    std::vector<Vec3> points = smooth;
    SplineRandom{.jitter = 0.5F}.apply(points, seed);
    for (std::size_t i = 0; i < points.size(); ++i) {
      CHECK((points[i] == smooth[i]) == (i % 3 == 0));
      CHECK(distance(points[i], smooth[i]) <= 0.5001F);
    }
    CHECK(normalize(points[3] - points[2]) == near(normalize(points[4] - points[3])));
  }
}

TEST_CASE("spline: a bundle refuses points that make no path") {
  CHECK(spline_bundle({.points = {{}, {}, {}, {}, {}}}).error().message.find("3n + 1") !=
        std::string::npos);
  CHECK_FALSE(spline_bundle({}).ok());
  CHECK_FALSE(spline_bundle({.points = {{}, {}, {}, {std::nanf(""), 0, 0}}}).ok());
  CHECK_FALSE(spline_bundle({.points = straight, .random = {.jitter = 1e30F}}).ok());
}
