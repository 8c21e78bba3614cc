#include <animkiln/spline.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "importers/definitions/sections.h"
#include "importers/definitions/values.h"

namespace animkiln::importers::definitions {
namespace {

constexpr Range modest{.min = -max_spline_number, .max = max_spline_number};

std::vector<Vec3> read_points(const Field& field) {
  std::vector<Vec3> points;
  for (const Field item : field.items()) {
    const Vec3 point = points.emplace_back(read_vec3(item));
    if (std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) > max_spline_number) {
      item.error("out-of-range", "this point is too far from the origin",
                 "Keep each number within 1e8.");
    }
  }
  const std::size_t count = points.size();
  if (field.is_list() && (count < 4 || count % 3 != 1)) {
    field.error(
        "bad-spline",
        fmt::format("\"points\" has {}, and a spline needs 3n + 1: 4, 7, 10 and so on", count),
        "Give a first point, then two handles and a point for each segment.");
  } else if (count / 3 > max_spline_segments) {
    field.error("limit", fmt::format("\"points\" makes more than {} segments", max_spline_segments),
                "Split the spline.");
  }
  return points;
}

SplineOrbit read_orbit(const Field& field) {
  Object object(field);
  return {object.required("radius").real(0, modest), object["turns"].real(1, modest)};
}

SplineOscillation read_oscillation(const Field& field) {
  Object object(field);
  return {object.required("amplitude").real(0, modest), object["cycles"].real(1, modest)};
}

SplineRandom read_random(const Field& field) {
  Object object(field);
  return {object["reflect"].flag(), object["jitter"].real(0, {.min = 0, .max = modest.max})};
}

SplineDesc read_spline(Context& /*context*/, const Field& entry) {
  Object object(entry);
  return {.points = read_points(object.required("points")),
          .constant_speed = object["constant_speed"].flag(),
          .offsets = {.orbit = read_orbit(object["orbit"]),
                      .horizontal = read_oscillation(object["oscillate_h"]),
                      .vertical = read_oscillation(object["oscillate_v"]),
                      .taper = object["taper"].flag(true)},
          .random = read_random(object["random"])};
}

}  // namespace

Section splines_section() { return make_section<read_spline>("splines", "spline"); }

}  // namespace animkiln::importers::definitions
