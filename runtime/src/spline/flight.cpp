#include "runtime/src/spline/flight.h"

#include "runtime/src/spline/bezier.h"

namespace animkiln::detail {
namespace {

Quat heading(const FlightEnds& ends) { return look_rotation(ends.target - ends.source); }

/// Includes the offsets' own motion, so that an orbiting missile points along its spiral.
Quat facing(const SplineFrame& frame, float speed, const SplineOffsets& offsets, float t) {
  constexpr float step = 1.0F / 4096;
  const Vec2 drift = (offsets.at(t + step) - offsets.at(t - step)) * (0.5F / step);
  const Vec3 velocity = frame.tangent * speed + frame.binormal * drift.x + frame.normal * drift.y;
  return look_rotation(normalize(velocity, frame.tangent), frame.normal);
}

}  // namespace

void FlightSolver::reserve(const Spline& spline) {
  const std::size_t count = spline.path().points().size();
  points_.reserve(count);
  stations_.reserve(SplinePath::station_count(count));
}

std::span<const Vec3> FlightSolver::shape(const Flight& flight) {
  const std::span<const Vec3> baked = flight.spline.path().points();
  if (!flight.ends && !flight.spline.random().any()) return baked;

  points_.assign(baked.begin(), baked.end());
  if (flight.ends) {
    const float range = distance(flight.ends->source, flight.ends->target);
    for (Vec3& point : points_) point.z *= range;
  }
  flight.spline.random().apply(points_, flight.seed);
  return points_;
}

Transform FlightSolver::place_on_shape(const Flight& flight, float t, bool face) {
  const std::span<const Vec3> points = shape(flight);
  const SplineOffsets& offsets = flight.spline.offsets();
  SplinePath path = flight.spline.path();
  const float within = clamp_unit(t);
  if (!face && !offsets.any() && !path.constant_speed() && t == within) {
    const BezierPlace place = even_place(points, t);
    return {.position = Bezier(points, place.segment).point(place.u)};
  }

  if (points.data() != path.points().data()) {
    stations_.resize(SplinePath::station_count(points.size()));
    path = SplinePath::measure(points, stations_, path.constant_speed());
  }
  const SplineFrame frame = path.frame(within);
  const float speed = path.speed(within);
  const Vec2 offset = offsets.at(within);
  return {.position = frame.point + frame.tangent * (speed * (t - within)) +
                      frame.binormal * offset.x + frame.normal * offset.y,
          .rotation = face ? facing(frame, speed, offsets, within) : Quat{}};
}

Transform FlightSolver::place(const Flight& flight, float t, bool face) {
  const Transform local = place_on_shape(flight, t, face);
  if (!flight.ends) return local;
  const Quat turn = heading(*flight.ends);
  return {flight.ends->source + rotate(turn, local.position), turn * local.rotation};
}

Transform FlightSolver::landing(const Flight& flight, bool face) {
  Vec3 last = flight.spline.path().points().back();
  if (flight.ends) {
    last = lerp(flight.ends->source, flight.ends->target, last.z) +
           rotate(heading(*flight.ends), {last.x, last.y, 0});
  }
  return {last, face ? place(flight, 1, true).rotation : Quat{}};
}

std::vector<Vec3> FlightSolver::control_points(const Flight& flight) {
  const std::span<const Vec3> local = shape(flight);
  std::vector<Vec3> points(local.begin(), local.end());
  if (!flight.ends) return points;
  const Quat turn = heading(*flight.ends);
  for (Vec3& point : points) point = flight.ends->source + rotate(turn, point);
  return points;
}

}  // namespace animkiln::detail
