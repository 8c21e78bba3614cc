#include "cli/preview/plots/svg.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "cli/shell/text.h"

namespace animkiln::preview {
namespace {

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : cli::printable(text)) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    safe += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
    // These two are valid UTF-8, but XML has no way to hold them.
    if (safe.ends_with("\uFFFE") || safe.ends_with("\uFFFF")) safe.back() = '\xbd';
  }
  return safe;
}

/// Round numbers in a range, about one for each 70 pixels.
std::vector<double> ticks(const Range& range, float pixels) {
  const double rough = std::abs(range.size()) * 70 / std::max(pixels, 280.0F);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough > 7 * power     ? 10
                               : rough > 3.5 * power ? 5
                               : rough > 1.5 * power ? 2
                                                     : 1);
  const auto [low, high] = std::minmax(range.low, range.high);
  std::vector<double> values;
  for (int i = 0; i < 50; ++i) {
    const double value = (std::ceil(low / step) + i) * step;
    if (value <= high) values.push_back(value);
  }
  return values;
}

}  // namespace

std::string_view series_color(std::size_t index) {
  constexpr std::array colors{"#d9453d", "#2f9e55", "#2f6fde", "#e08a12", "#8e54c9",
                              "#12a0ab", "#d6489b", "#7d8a1e", "#8a5a3c", "#5d6b82"};
  return colors[index % colors.size()];
}

Svg::Svg(Vec2 size, std::string_view title, std::string_view subtitle)
    : body_(fmt::format(
          R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}")"
          R"( font-family="sans-serif" font-size="12" fill="#30343c" stroke-linejoin="round">)"
          "\n<title>{2}</title>\n",
          size.x, size.y, escaped(title))) {
  rectangle({}, size, R"(fill="white")");
  text({24, 30}, title, R"(font-size="18" font-weight="bold")");
  text({24, 49}, subtitle, R"(fill="#6b7280")");
}

void Svg::line(Vec2 from, Vec2 to, std::string_view style) {
  body_ += fmt::format("<line x1=\"{:.2f}\" y1=\"{:.2f}\" x2=\"{:.2f}\" y2=\"{:.2f}\" {}/>\n",
                       from.x, from.y, to.x, to.y, style);
}

void Svg::polyline(std::span<const Vec2> points, std::string_view style) {
  body_ += fmt::format("<polyline {} points=\"", style);
  for (const Vec2 point : points) body_ += fmt::format("{:.2f},{:.2f} ", point.x, point.y);
  body_ += "\"/>\n";
}

void Svg::rectangle(Vec2 corner, Vec2 size, std::string_view style) {
  body_ += fmt::format("<rect x=\"{:g}\" y=\"{:g}\" width=\"{:g}\" height=\"{:g}\" {}/>\n",
                       corner.x, corner.y, size.x, size.y, style);
}

void Svg::circle(Vec2 center, float radius, std::string_view style, std::string_view tip) {
  body_ +=
      fmt::format("<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"{}\" {}><title>{}</title></circle>\n",
                  center.x, center.y, radius, style, escaped(tip));
}

void Svg::text(Vec2 at, std::string_view text, std::string_view style) {
  body_ += fmt::format("<text x=\"{:.2f}\" y=\"{:.2f}\" {}>{}</text>\n", at.x, at.y, style,
                       escaped(text));
}

void Range::add(double value) {
  if (!std::isfinite(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

Range Range::padded(double share) const {
  if (low > high) return {0, 1};
  const bool is_point = size() <= 1e-6 * std::abs(low);
  return resized(is_point ? std::max(std::abs(low), 1.0) : size() * (1 + 2 * share));
}

Chart::Chart(Svg& svg, Vec2 corner, Vec2 size, const Axis& across, const Axis& upward)
    : corner_(corner), size_(size), across_(across.range), upward_(upward.range) {
  const auto grid = [](double value) {
    return value == 0 ? R"(stroke="#b4bac4")" : R"(stroke="#e6e8ec")";
  };
  const Vec2 end = corner + size;
  for (const double value : ticks(across_, size.x)) {
    const float x = place(value, 0).x;
    svg.line({x, corner.y}, {x, end.y}, grid(value));
    svg.text({x, end.y + 16}, fmt::format("{:.7g}", value),
             R"(text-anchor="middle" font-size="11")");
  }
  for (const double value : ticks(upward_, size.y)) {
    const float y = place(0, value).y;
    svg.line({corner.x, y}, {end.x, y}, grid(value));
    svg.text({corner.x - 6, y + 4}, fmt::format("{:.7g}", value),
             R"(text-anchor="end" font-size="11")");
  }
  svg.rectangle(corner, size, R"(fill="none" stroke="#8a919e")");
  svg.text({corner.x + size.x / 2, end.y + 34}, across.name,
           R"(text-anchor="middle" font-style="italic")");
  svg.text({corner.x, corner.y - 8}, upward.name, R"(font-style="italic")");
}

Vec2 Chart::place(double x, double y) const {
  return {corner_.x + size_.x * static_cast<float>((x - across_.low) / across_.size()),
          corner_.y + size_.y * static_cast<float>((upward_.high - y) / upward_.size())};
}

}  // namespace animkiln::preview
