#include <animkiln/spline_path.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/src/spline/bezier.h"

namespace animkiln {
namespace {

using detail::Bezier;
using detail::BezierPlace;

constexpr std::size_t steps = SplinePath::stations_per_segment;

float station_u(std::size_t step) { return static_cast<float>(step) / steps; }

/// The station at or before a place, counted within its segment.
std::size_t step_of(BezierPlace place) {
  return std::min(static_cast<std::size_t>(place.u * steps), steps - 1);
}

Vec3 reflect(Vec3 v, Vec3 across) { return v - across * (2 * dot(v, across)); }

/// Carries a frame to a new tangent without twisting it, by reflecting it twice: across the chord
/// between the two places, and then onto the tangent.
SplineStation carry(const SplineStation& from, Vec3 chord, Vec3 tangent) {
  const Vec3 along = normalize(chord, from.tangent);
  const Vec3 gap = tangent - reflect(from.tangent, along);
  // A path that doubles back has no plane to turn in. It turns about its normal, and stays upright.
  const Vec3 across = dot(gap, gap) > 1e-8F ? normalize(gap) : reflect(from.binormal, along);
  const Vec3 binormal = reflect(reflect(from.binormal, along), across);
  return {from.distance, tangent,
          normalize(binormal - tangent * dot(binormal, tangent), perpendicular(tangent))};
}

SplineStation carry(const SplineStation& from, const Bezier& curve, float from_u, float to_u) {
  // Simpson's rule gives a cubic's chord exactly, without subtracting two points that nearly meet.
  const Vec3 chord =
      curve.velocity(from_u) + curve.velocity((from_u + to_u) / 2) * 4 + curve.velocity(to_u);
  return carry(from, chord, curve.direction(to_u, from.tangent));
}

SplineStation first_station(std::span<const Vec3> points) {
  Vec3 tangent;
  for (std::size_t segment = 0; segment < points.size() / 3 && tangent == Vec3{}; ++segment) {
    tangent = Bezier(points, segment).direction(0, {});
  }
  if (tangent == Vec3{}) return {};

  // A path that starts straight up or down takes its binormal from the way that it first leans.
  constexpr Vec3 up{0, 1, 0};
  Vec3 side = cross(up, tangent);
  for (std::size_t i = 1; i < points.size() && dot(side, side) < 1e-10F; ++i) {
    side = cross(up, normalize(points[i] - points[0]));
  }
  if (dot(side, side) < 1e-10F) side = {1, 0, 0};
  return {0, tangent, normalize(side - tangent * dot(side, tangent))};
}

BezierPlace place_at_distance(std::span<const Vec3> points, std::span<const SplineStation> stations,
                              float distance) {
  const auto after = std::upper_bound(
      stations.begin() + 1, stations.end() - 1, distance,
      [](float wanted, const SplineStation& station) { return wanted < station.distance; });
  const auto index = static_cast<std::size_t>(after - stations.begin()) - 1;
  const std::size_t step = index % steps;
  return {index / steps,
          Bezier(points, index / steps)
              .advance(station_u(step), station_u(step + 1), distance - stations[index].distance)};
}

BezierPlace place_of(const SplinePath& path, std::span<const SplineStation> stations, float t) {
  const bool by_distance = path.constant_speed() && path.length() > 0 && t > 0 && t < 1;
  return by_distance ? place_at_distance(path.points(), stations, t * path.length())
                     : detail::even_place(path.points(), t);
}

}  // namespace

SplinePath SplinePath::measure(std::span<const Vec3> points, std::span<SplineStation> stations,
                               bool constant_speed) {
  const std::size_t count = station_count(points.size());
  if (points.size() < 4 || points.size() % 3 != 1 || stations.size() < count) return {};

  SplineStation station = first_station(points);
  double distance = 0;
  for (std::size_t segment = 0; segment < points.size() / 3; ++segment) {
    const Bezier curve(points, segment);
    station = carry(station, {}, curve.direction(0, station.tangent));
    for (std::size_t step = 0; step < steps; ++step) {
      stations[segment * steps + step] = station;
      station = carry(station, curve, station_u(step), station_u(step + 1));
      distance += curve.length(station_u(step), station_u(step + 1));
      station.distance = static_cast<float>(distance);
    }
  }
  stations[count - 1] = station;
  return {points, stations.first(count), constant_speed};
}

Vec3 SplinePath::point(float t) const {
  if (points_.empty()) return {};
  const BezierPlace place = place_of(*this, stations_, t);
  return Bezier(points_, place.segment).point(place.u);
}

SplineFrame SplinePath::frame(float t) const {
  if (points_.empty()) return {};
  const BezierPlace place = place_of(*this, stations_, t);
  const Bezier curve(points_, place.segment);
  const std::size_t step = step_of(place);
  const SplineStation here =
      carry(stations_[place.segment * steps + step], curve, station_u(step), place.u);
  return {curve.point(place.u), here.tangent, cross(here.tangent, here.binormal), here.binormal};
}

float SplinePath::speed(float t) const {
  if (constant_speed_ || points_.empty()) return length();
  const BezierPlace place = detail::even_place(points_, t);
  const std::size_t segments = points_.size() / 3;
  return animkiln::length(Bezier(points_, place.segment).velocity(place.u)) *
         static_cast<float>(segments);
}

float SplinePath::nearest(Vec3 point) const {
  if (!(length() > 0)) return 0;
  const std::size_t segments = points_.size() / 3;
  BezierPlace best;
  float least = std::numeric_limits<float>::infinity();
  for (std::size_t segment = 0; segment < segments; ++segment) {
    const Bezier curve(points_, segment);
    const float u = curve.nearest(point);
    const float away = distance(curve.point(u), point);
    if (away < least) {
      least = away;
      best = {segment, u};
    }
  }

  if (!constant_speed_) {
    return (static_cast<float>(best.segment) + best.u) / static_cast<float>(segments);
  }
  const std::size_t step = step_of(best);
  const float along = stations_[best.segment * steps + step].distance +
                      Bezier(points_, best.segment).length(station_u(step), best.u);
  return detail::clamp_unit(along / length());
}

}  // namespace animkiln
