#pragma once

#include <animkiln/detail/memory.h>
#include <animkiln/math.h>
#include <animkiln/spline.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace animkiln::detail {

/// Where z = 0 and z = 1 of a homing spline lie.
struct FlightEnds {
  Vec3 source;
  Vec3 target;
};

/// One follower's own version of a spline: stretched between its ends, and varied by its seed.
struct Flight {
  const Spline& spline;
  std::optional<FlightEnds> ends;
  std::uint64_t seed = 0;
};

/// Works out places on flights, in memory that it keeps from one call to the next.
class FlightSolver {
 public:
  /// After this, no flight of the spline allocates.
  void reserve(const Spline& spline);

  /// Past 0 and 1 the flight goes on straight. The rotation is worked out only if `face`.
  Transform place(const Flight& flight, float t, bool face);
  /// The same for the last point, exactly and without offsets.
  Transform landing(const Flight& flight, bool face);
  std::vector<Vec3> control_points(const Flight& flight);

 private:
  /// In metres, in the frame of the flight's ends.
  std::span<const Vec3> shape(const Flight& flight);
  Transform place_on_shape(const Flight& flight, float t, bool face);

  Vector<Vec3> points_;
  Vector<SplineStation> stations_;
};

}  // namespace animkiln::detail
