#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/preview/plots/plots.h"
#include "cli/preview/plots/svg.h"
#include "cli/shell/text.h"

namespace animkiln::preview {
namespace {

constexpr float panel = 300, gap = 68;

struct View {
  const char* name;
  int across, upward;
};

// Laid out as seen from above, from -X and from +Z.
constexpr std::array<View, 3> views{{{"top", 2, 0}, {"side", 2, 1}, {"front", 0, 1}}};

double coordinate(Vec3 point, int axis) {
  return axis == 0 ? point.x : axis == 1 ? point.y : point.z;
}

template <class Point>
std::vector<Vec3> trace(const Spline& spline, Point point) {
  const int steps = std::clamp(static_cast<int>(spline.path().points().size()) * 12, 480, 20'000);
  std::vector<Vec3> points;
  for (int i = 0; i <= steps; ++i)
    points.push_back(point(static_cast<float>(i) / static_cast<float>(steps)));
  return points;
}

void draw_controls(Svg& svg, std::span<const Vec3> points, const std::vector<Vec2>& places) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    const bool is_handle = i % 3 != 0;
    if (is_handle) svg.line(places[i], places[i % 3 == 1 ? i - 1 : i + 1], R"(stroke="#e08a12")");
    svg.circle(places[i], is_handle ? 3.5F : 4.5F,
               is_handle ? R"(class="handle" fill="white" stroke="#e08a12" stroke-width="1.5")"
                         : R"(class="point" fill="#2f6fde")",
               fmt::format("[{:g}, {:g}, {:g}]", points[i].x, points[i].y, points[i].z));
  }
  svg.text(places.front() + Vec2{7, 15}, "start");
  svg.text(places.back() + Vec2{7, -7}, "end");
}

}  // namespace

std::string plot(const Spline& spline) {
  const std::span<const Vec3> controls = spline.path().points();
  const std::vector<Vec3> path = trace(spline, [&](float t) { return spline.path().point(t); });
  const std::vector<Vec3> strayed = trace(spline, [&](float t) { return spline.offset_point(t); });
  std::array<Range, 3> ranges;
  double widest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (const Vec3 point : controls) ranges[axis].add(coordinate(point, axis));
    for (const Vec3 point : strayed) ranges[axis].add(coordinate(point, axis));
    widest = std::max(widest, ranges[axis].size());
  }
  const auto axis_of = [&](int axis, std::string_view before) {
    return Axis{fmt::format("{}{}", before, "xyz"[axis]),
                ranges[axis].resized(Range{0, widest}.padded(0.12).size())};
  };

  Svg svg({3 * (panel + gap) + 24, panel + 136}, spline.name(),
          fmt::format("{}, {:.4g} m long{}", cli::count_of(controls.size() / 3, "segment"),
                      spline.path().length(),
                      spline.offsets().any() ? "; the red line adds its offsets" : ""));
  Vec2 corner{gap, 84};
  for (const View& view : views) {
    const Chart chart(svg, corner, {panel, panel}, axis_of(view.across, ""),
                      axis_of(view.upward, fmt::format("from the {}: ", view.name)));
    const auto placed = [&](std::span<const Vec3> points) {
      std::vector<Vec2> places;
      for (const Vec3 point : points)
        places.push_back(
            chart.place(coordinate(point, view.across), coordinate(point, view.upward)));
      return places;
    };
    if (spline.offsets().any())
      svg.polyline(placed(strayed), R"(class="offsets" fill="none" stroke="#d9453d")");
    svg.polyline(placed(path), R"(class="path" fill="none" stroke="#2f6fde" stroke-width="2")");
    draw_controls(svg, controls, placed(controls));
    corner.x += panel + gap;
  }
  return svg.finish();
}

}  // namespace animkiln::preview
