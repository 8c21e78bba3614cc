#pragma once

#include <animkiln/math.h>

#include <span>
#include <string>
#include <string_view>

namespace animkiln::preview {

/// Colours for the series of a chart, in turn.
std::string_view series_color(std::size_t index);

/// A picture on white, in pixels from the top left. Each `style` is raw SVG attributes, so it must
/// never hold a name from a file; texts are escaped.
class Svg {
 public:
  Svg(Vec2 size, std::string_view title, std::string_view subtitle);

  void line(Vec2 from, Vec2 to, std::string_view style);
  void polyline(std::span<const Vec2> points, std::string_view style);
  void rectangle(Vec2 corner, Vec2 size, std::string_view style);
  /// `tip` shows under the pointer.
  void circle(Vec2 center, float radius, std::string_view style, std::string_view tip);
  void text(Vec2 at, std::string_view text, std::string_view style = {});

  std::string finish() const { return body_ + "</svg>\n"; }

 private:
  std::string body_;
};

/// Starts empty, and grows to hold numbers.
struct Range {
  double low = HUGE_VAL, high = -HUGE_VAL;

  void add(double value);
  double size() const { return high - low; }
  double at(double share) const { return low + size() * share; }
  /// With a share of its size added at each end. It is never empty or a single point.
  Range padded(double share) const;
  /// About the same middle.
  Range resized(double size) const { return {at(0.5) - size / 2, at(0.5) + size / 2}; }
};

struct Axis {
  std::string name;
  Range range;
};

/// A framed area of an `Svg`, with a grid and two numbered axes.
class Chart {
 public:
  Chart(Svg& svg, Vec2 corner, Vec2 size, const Axis& across, const Axis& upward);
  Vec2 place(double x, double y) const;

 private:
  Vec2 corner_, size_;
  Range across_, upward_;
};

}  // namespace animkiln::preview
