#include <animkiln/spline.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/math/portable.h"
#include "runtime/src/math/seeds.h"
#include "schemas/spline_generated.h"

namespace animkiln {
namespace {

/// Whole turns are dropped first, so that many cycles cost no precision.
float angle_at(float turns, float t) {
  const double total = static_cast<double>(turns) * t;
  return 2 * pi * static_cast<float>(total - std::round(total));
}

Vec3 point_in_unit_ball(detail::SeededRandom& random) {
  for (;;) {
    const Vec3 point{random.signed_unit(), random.signed_unit(), random.signed_unit()};
    if (dot(point, point) <= 1) return point;
  }
}

/// Across the upright plane through both ends.
void mirror(std::span<Vec3> points) {
  const Vec3 start = points.front();
  const Vec3 side = normalize(cross({0, 1, 0}, points.back() - start), {1, 0, 0});
  for (Vec3& point : points.subspan(1, points.size() - 2)) {
    point -= side * (2 * dot(point - start, side));
  }
}

/// The two handles of a point move opposite ways, in proportion to their lengths.
void shake(std::span<Vec3> points, float reach, detail::SeededRandom& random) {
  points[1] += point_in_unit_ball(random) * reach;
  for (std::size_t join = 3; join + 1 < points.size(); join += 3) {
    const float before = distance(points[join - 1], points[join]);
    const float after = distance(points[join + 1], points[join]);
    const float longer = std::max(before, after);
    const Vec3 shift = point_in_unit_ball(random) * reach;
    points[join - 1] -= shift * (longer > 0 ? before / longer : 1);
    points[join + 1] += shift * (longer > 0 ? after / longer : 1);
  }
  points[points.size() - 2] += point_in_unit_ball(random) * reach;
}

bool in_range(std::initializer_list<float> numbers) {
  return std::all_of(numbers.begin(), numbers.end(),
                     [](float number) { return std::abs(number) <= max_spline_number; });
}

bool is_valid(std::span<const SplineStation> stations) {
  const auto is_unit = [](Vec3 axis) { return std::abs(dot(axis, axis) - 1) < 1e-3F; };
  float reached = 0;
  for (const SplineStation& station : stations) {
    if (!(station.distance >= reached) || !is_unit(station.tangent) || !is_unit(station.binormal)) {
      return false;
    }
    reached = station.distance;
  }
  return stations.front().distance == 0 && reached < 1e15F;
}

}  // namespace

Vec2 SplineOffsets::at(float t) const {
  const float around = angle_at(orbit.turns, t);
  const Vec2 sum{orbit.radius * detail::portable::cos(around) +
                     horizontal.amplitude * detail::portable::sin(angle_at(horizontal.cycles, t)),
                 orbit.radius * detail::portable::sin(around) +
                     vertical.amplitude * detail::portable::sin(angle_at(vertical.cycles, t))};
  return taper ? sum * detail::portable::sin(pi * std::min(t, 1 - t)) : sum;
}

void SplineRandom::apply(std::span<Vec3> points, std::uint64_t seed) const {
  if (points.size() < 4 || points.size() % 3 != 1) return;
  detail::SeededRandom random(seed);
  if (random.coin() && reflect) mirror(points);
  if (jitter != 0) shake(points, jitter, random);
}

EncodedAsset encode(const SplineDesc& desc) {
  std::vector<SplineStation> stations(SplinePath::station_count(desc.points.size()));
  SplinePath::measure(desc.points, stations);

  flatbuffers::FlatBufferBuilder builder;
  const auto stored_points = detail::write_structs<schema::Vec3>(builder, desc.points);
  const auto stored_stations = detail::write_structs<schema::SplineStation>(builder, stations);
  const SplineOffsets& offsets = desc.offsets;
  const auto table = schema::CreateSpline(
      builder, stored_points, stored_stations, desc.constant_speed, offsets.orbit.radius,
      offsets.orbit.turns, offsets.horizontal.amplitude, offsets.horizontal.cycles,
      offsets.vertical.amplitude, offsets.vertical.cycles, offsets.taper, desc.random.reflect,
      desc.random.jitter);
  return detail::finish_asset(builder, table, Spline::asset_kind);
}

Result<Spline> Spline::from(const Asset& asset) {
  const auto checked = detail::checked_root<schema::Spline>(asset, asset_kind);
  if (!checked) return checked.error();
  const schema::Spline& stored = **checked;

  const auto points = detail::array<Vec3>(stored.points());
  if (points.size() < 4 || points.size() % 3 != 1 || points.size() / 3 > max_spline_segments) {
    return asset.error("needs 3n + 1 points (4, 7, 10 and so on), for at most 65536 segments");
  }
  const bool modest =
      std::all_of(points.begin(), points.end(), [](Vec3 p) { return in_range({p.x, p.y, p.z}); }) &&
      in_range({stored.orbit_radius(), stored.orbit_turns(), stored.horizontal_amplitude(),
                stored.horizontal_cycles(), stored.vertical_amplitude(), stored.vertical_cycles(),
                stored.jitter()});
  if (!modest) return asset.error("has a number that is not finite, or is beyond 1e8");
  const auto stations = detail::array<SplineStation>(stored.stations());
  if (stations.size() != SplinePath::station_count(points.size()) || !is_valid(stations)) {
    return asset.error("has a damaged table of lengths");
  }

  Spline spline(asset);
  spline.path_ = {points, stations, stored.constant_speed()};
  spline.offsets_ = {{stored.orbit_radius(), stored.orbit_turns()},
                     {stored.horizontal_amplitude(), stored.horizontal_cycles()},
                     {stored.vertical_amplitude(), stored.vertical_cycles()},
                     stored.taper()};
  spline.random_ = {stored.reflect(), stored.jitter()};
  return spline;
}

Vec3 Spline::offset_point(float t) const {
  const SplineFrame frame = path_.frame(t);
  const Vec2 offset = offsets_.at(t > 0 ? std::min(t, 1.0F) : 0);
  return frame.point + frame.binormal * offset.x + frame.normal * offset.y;
}

}  // namespace animkiln
