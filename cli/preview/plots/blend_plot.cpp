#include <animkiln/bundle.h>
#include <fmt/format.h>

#include <algorithm>

#include "cli/preview/plots/plots.h"
#include "cli/preview/plots/svg.h"
#include "cli/shell/failure.h"
#include "cli/shell/text.h"

namespace animkiln::preview {
namespace {

constexpr float left = 72, width = 560, line_chart_height = 220, chart_gap = 84;
constexpr std::string_view name_style = R"(text-anchor="middle" font-weight="bold")";

/// One space of a tree, as a blend of its own, so that it can be weighed whatever its parents do.
class Space {
 public:
  Space(const Blend& tree, std::size_t index, const std::vector<std::string>& names)
      : title(index == 0 ? "" : names[index] + ": "),
        bundle_(isolate(tree, index, names)),
        blend_(cli::take(bundle_.find<Blend>("space"))) {}

  bool is_2d() const { return !root.y.empty(); }
  float height() const { return is_2d() ? width : line_chart_height; }

  /// One for each child.
  std::vector<float> weights(double x, double y) const {
    std::vector<float> parameters(blend_.parameter_count()), all(blend_.node_count());
    if (is_2d()) parameters[*blend_.node(0).y] = static_cast<float>(y);
    parameters[*blend_.node(0).x] = static_cast<float>(x);
    blend_.weights(parameters, all);
    return {all.begin() + 1, all.end()};
  }

  std::string title;
  BlendTree root;
  Range across, upward;

 private:
  Bundle isolate(const Blend& tree, std::size_t index, const std::vector<std::string>& names) {
    const BlendNode space = tree.node(index);
    root.x = tree.parameter(*space.x);
    if (space.y) root.y = tree.parameter(*space.y);
    for (std::size_t child = index + 1; child < space.end; child = tree.node(child).end) {
      const Vec2 at = tree.node(child).at;
      root.children.push_back({.clip = names[child], .at = at});
      across.add(at.x);
      upward.add(at.y);
    }
    BundleBuilder builder;
    builder.add("space", encode(BlendDesc{root}));
    return cli::take(builder.finish());
  }

  Bundle bundle_;
  Blend blend_;
};

void mark_child(Svg& svg, const Space& space, std::size_t index, Vec2 place) {
  const BlendTree& child = space.root.children[index];
  svg.circle(
      place, 6,
      fmt::format(R"(class="clip" fill="{}" stroke="white" stroke-width="2")", series_color(index)),
      space.is_2d() ? fmt::format("{} at [{:g}, {:g}]", child.clip, child.at.x, child.at.y)
                    : fmt::format("{} at {:g}", child.clip, child.at.x));
  svg.text(place + Vec2{0, -12}, child.clip, name_style);
}

/// Each weight is straight between two children, so their places are all that must be sampled.
void draw_1d(Svg& svg, const Space& space, float top) {
  const Range shown = space.across.padded(0.1);
  const Chart chart(svg, {left, top}, {width, space.height()}, {space.root.x, shown},
                    {space.title + "weight", {0, 1.18}});
  std::vector<double> stops{shown.low, shown.high};
  for (const BlendTree& child : space.root.children) stops.push_back(child.at.x);
  std::sort(stops.begin(), stops.end());
  std::vector<std::vector<Vec2>> outlines(space.root.children.size(), {chart.place(shown.low, 0)});
  for (const double x : stops) {
    const std::vector<float> weights = space.weights(x, 0);
    for (std::size_t i = 0; i < weights.size(); ++i)
      outlines[i].push_back(chart.place(x, weights[i]));
  }
  for (std::size_t i = 0; i < outlines.size(); ++i) {
    outlines[i].push_back(chart.place(shown.high, 0));
    svg.polyline(
        outlines[i],
        fmt::format(
            R"(class="region" fill="{0}" fill-opacity="0.2" stroke="{0}" stroke-width="1.5")",
            series_color(i)));
  }
  for (std::size_t i = 0; i < outlines.size(); ++i)
    mark_child(svg, space, i, chart.place(space.root.children[i].at.x, 1));
}

/// Each place takes the colour of its heaviest child, in bands of a tenth of weight.
void draw_2d(Svg& svg, const Space& space, float top) {
  const Range across = space.across.padded(0.18), upward = space.upward.padded(0.18);
  const Chart chart(svg, {left, top}, {width, width}, {space.root.x, across},
                    {space.title + space.root.y, upward});
  // Weighing a place costs the square of the number of children.
  const int cells = std::clamp(8000 / static_cast<int>(space.root.children.size()), 14, 280);
  const float cell = width / static_cast<float>(cells);
  const auto band_at = [&](int column, int row) {
    const auto weights =
        space.weights(across.at((column + 0.5) / cells), upward.at(1 - (row + 0.5) / cells));
    const auto heaviest = std::max_element(weights.begin(), weights.end());
    return std::pair(heaviest - weights.begin(), std::min(std::floor(*heaviest * 10), 9.0F));
  };
  for (int row = 0; row < cells; ++row) {
    for (int column = 0, end = 1; column < cells; column = end++) {
      const auto band = band_at(column, row);
      while (end < cells && band_at(end, row) == band) ++end;
      svg.rectangle(
          {left + cell * static_cast<float>(column), top + cell * static_cast<float>(row)},
          {cell * static_cast<float>(end - column), cell},
          fmt::format(R"(fill="{}" opacity="{:.2f}")", series_color(band.first),
                      0.06F * band.second));
    }
  }
  for (std::size_t i = 0; i < space.root.children.size(); ++i) {
    const Vec2 at = space.root.children[i].at;
    mark_child(svg, space, i, chart.place(at.x, at.y));
  }
}

}  // namespace

std::string plot(const Blend& blend) {
  std::vector<std::string> names;
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < blend.node_count(); ++i) {
    const BlendNode node = blend.node(i);
    if (node.x) indices.push_back(i);
    names.push_back(node.x ? fmt::format("space {}", indices.size()) : std::string(node.clip));
  }
  std::vector<Space> spaces;
  float height = 0;
  for (const std::size_t index : indices)
    height += spaces.emplace_back(blend, index, names).height() + chart_gap;

  Svg svg({left + width + 48, height + 64}, blend.name(),
          spaces.empty()
              ? fmt::format("plays {} alone", names.front())
              : fmt::format("blend of {}", cli::count_of(names.size() - spaces.size(), "clip")));
  float top = chart_gap;
  for (const Space& space : spaces) {
    (space.is_2d() ? draw_2d : draw_1d)(svg, space, top);
    top += space.height() + chart_gap;
  }
  return svg.finish();
}

}  // namespace animkiln::preview
