#include <fmt/format.h>

#include <algorithm>

#include "cli/preview/plots/plots.h"
#include "cli/preview/plots/svg.h"
#include "cli/preview/raster/image.h"
#include "cli/shell/text.h"

namespace animkiln::preview {
namespace {

constexpr Vec2 corner{72, 84}, size{640, 320};
constexpr int columns = 640;

/// One for each column, and one just before each key and on it, which keeps a step upright.
std::vector<double> sample_times(const Curve& curve, const Range& shown) {
  std::vector<double> times;
  for (int i = 0; i <= columns; ++i) times.push_back(shown.at(1.0 * i / columns));
  for (std::size_t i = 0; i < curve.key_count(); ++i) {
    times.insert(times.end(), {curve.key(i).time - shown.size() * 1e-5, curve.key(i).time});
  }
  std::sort(times.begin(), times.end());
  return times;
}

void draw_color_strip(Svg& svg, const Curve& curve, const Range& shown) {
  constexpr int band = 4;
  const float top = corner.y + size.y + 46;
  svg.rectangle({corner.x, top + 12}, {size.x, 12}, R"(fill="black")");
  for (int x = 0; x < columns; x += band) {
    const auto color = curve.sample<Color>(shown.at((x + band / 2.0) / columns));
    const Rgb rgb = to_srgb(color);
    svg.rectangle({corner.x + static_cast<float>(x), top}, {band, 24},
                  fmt::format(R"(fill="#{:02x}{:02x}{:02x}" opacity="{:.2f}")", rgb.r, rgb.g, rgb.b,
                              std::clamp(color.a, 0.0F, 1.0F)));
  }
}

}  // namespace

std::string plot(const Curve& curve) {
  const std::size_t channels = number_count(curve.type());
  const bool is_color = curve.type() == ValueType::color;
  Range span, values;
  for (std::size_t i = 0; i < curve.key_count(); ++i) {
    span.add(curve.key(i).time);
    for (std::size_t channel = 0; channel < channels; ++channel)
      values.add(curve.key(i).value.numbers[channel]);
  }
  span = span.padded(0.04);
  const std::vector<double> times = sample_times(curve, span);
  for (const double time : times) {
    for (std::size_t channel = 0; channel < channels; ++channel)
      values.add(curve.sample(time).numbers[channel]);
  }

  Svg svg({760, is_color ? 490.0F : 456.0F}, curve.name(),
          fmt::format("{} curve, {}", type_name(curve.type()),
                      cli::count_of(curve.key_count(), "key")));
  const Chart chart(svg, corner, size, {"seconds", span}, {"value", values.padded(0.06)});
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const std::string_view color = series_color(channels == 1 ? 2 : channel == 3 ? 9 : channel);
    std::vector<Vec2> points;
    points.reserve(times.size());
    for (const double time : times)
      points.push_back(chart.place(time, curve.sample(time).numbers[channel]));
    svg.polyline(points,
                 fmt::format(R"(class="curve" fill="none" stroke="{}" stroke-width="2")", color));
    for (std::size_t i = 0; i < curve.key_count(); ++i) {
      const CurveKey key = curve.key(i);
      const float value = key.value.numbers[channel];
      svg.circle(chart.place(key.time, value), 4,
                 fmt::format(R"(class="key" fill="white" stroke="{}" stroke-width="2")", color),
                 fmt::format("{:g} at {:g} s", value, key.time));
    }
    if (channels == 1) continue;
    svg.text(corner + Vec2{size.x + 12, 14 + 18 * static_cast<float>(channel)},
             std::string_view(is_color ? "rgba" : "xyzw").substr(channel, 1),
             fmt::format(R"(fill="{}" font-weight="bold" font-size="14")", color));
  }
  if (is_color) draw_color_strip(svg, curve, span);
  return svg.finish();
}

}  // namespace animkiln::preview
