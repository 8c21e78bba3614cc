#include <algorithm>

#include "tests/cli/pictures.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

const Studio& plot_studio() {
  static const Studio baked(R"({ HERO,
    "curves": {
      "rise": { "keys": [{ "time": 0, "value": 0 }, { "time": 2, "value": 4, "ease": "in_quad" }] },
      "<b>&\"\u001b": { "keys": [{ "time": 0, "value": [1, 1, 1] }] },
      "none": { "type": "float", "keys": [] },
      "ember": { "keys": [{ "time": 0, "value": "#ff0000" }, { "time": 1, "value": "#0000ff" }] } },
    "blends": {
      "move": { "space1d": { "parameter": "speed", "clips": [
        { "clip": "idle", "at": 0 }, { "clip": "walk", "at": 1 }, { "clip": "run", "at": 4 }] } },
      "strafe": { "space2d": { "x": "vx", "y": "vz", "clips": [
        { "clip": "strafe_left", "at": [1, 0] }, { "clip": "strafe_right", "at": [-1, 0] },
        { "clip": "strafe_forward", "at": [0, 1] }] } },
      "tree": { "parameter": "low", "children": [
        { "at": 0, "tree": { "space1d": { "parameter": "speed", "clips": [
          { "clip": "idle", "at": 0 }, { "clip": "walk", "at": 1 }] } } },
        { "at": 1, "tree": { "clip": "crouch" } }] } },
    "controllers": { "knight": {
      "parameters": { "speed": 0, "jump": "trigger" }, "start": "ground",
      "states": { "ground": { "play": "move" }, "air": { "play": "jump" } },
      "transitions": [{ "from": "*", "to": "air", "when": [{ "parameter": "jump" }], "fade": 0.4 },
                      { "from": "air", "to": "ground", "exit_time": 1 }] } },
    "splines": { "arc": { "points": [[0, 0, 0], [0, 2, 0], [1, 2, 4], [1, 0, 4]], "orbit": { "radius": 0.2, "turns": 2 } } },
    "scenes": {
      "main": {
        "entities": [{ "name": "hero", "model": "hero", "play": "knight", "parameters": { "speed": 1.75 },
                       "layers": [{ "play": "wave", "mask": "upper", "weight": 0.6 }] }],
        "cues": [{ "time": 1, "entity": "hero", "set": { "jump": true } }] },
      "odd": { "entities": [{ "name": "a\"b\\N&lt;\u001b[2J", "model": "hero", "play": "idle" }] } } })");
  return baked;
}

/// The lines of a text that hold `part`. Each SVG element has a line of its own.
std::vector<std::string> lines_with(const std::string& text, std::string_view part) {
  std::vector<std::string> lines;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string::npos;
       start = end + 1) {
    if (contains(text.substr(start, end - start), part))
      lines.push_back(text.substr(start, end - start));
  }
  return lines;
}

std::string attribute(const std::string& element, const std::string& name) {
  const std::size_t start = element.find(' ' + name + "=\"") + name.size() + 3;
  return element.substr(start, element.find('"', start) - start);
}

float number(const std::string& element, const std::string& name) {
  return std::stof(attribute(element, name));
}
Vec2 center(const std::string& circle) { return {number(circle, "cx"), number(circle, "cy")}; }

/// The height of a polyline's point that is nearest to `x`.
float height_at(const std::string& polyline, float x) {
  const std::string points = attribute(polyline, "points");
  Vec2 best{HUGE_VALF, 0};
  for (std::size_t at = 0; at < points.size(); at = points.find(' ', at) + 1) {
    const Vec2 point{std::stof(points.substr(at, 12)),
                     std::stof(points.substr(points.find(',', at) + 1, 12))};
    if (std::abs(point.x - x) < std::abs(best.x - x)) best = point;
  }
  return best.y;
}

std::string plot(const std::string& arguments) {
  return read_file(plot_studio().preview(arguments, "plot.svg"));
}

TEST_CASE("plots: a curve runs through its keys, by its ease") {
  const std::string svg = plot("--curve rise");
  const auto keys = lines_with(svg, "class=\"key\"");
  REQUIRE(keys.size() == 2);
  const Vec2 first = center(keys[0]), last = center(keys[1]);
  CHECK((last.x > first.x && last.y < first.y));
  const std::string line = lines_with(svg, "class=\"curve\"").at(0);
  for (const float t : {0.0F, 0.5F, 1.0F}) {
    CHECK(height_at(line, lerp(first.x, last.x, t)) == near(lerp(first.y, last.y, t * t), 1));
  }
}

TEST_CASE("plots: a colour curve has four lines and a strip, and a flat or empty curve is finite") {
  const std::string ember = plot("--curve ember");
  CHECK(lines_with(ember, "class=\"curve\"").size() == 4);
  CHECK((contains(ember, "#ff0000") && contains(ember, "#0000ff")));
  const std::string none = plot("--curve none");
  CHECK_FALSE((contains(none, "nan") || contains(none, "inf")));
}

TEST_CASE("plots: names are escaped") {
  const std::string svg = plot("--curve '<b>&\"\x1b'");
  CHECK(contains(svg, "&#60;b&#62;&#38;&#34;\\x1b"));
  CHECK_FALSE((contains(svg, "<b>") || contains(svg, "\x1b") || contains(svg, "nan")));
}

TEST_CASE("plots: a 1D space has each clip at its place, where it alone has weight") {
  const std::string svg = plot("--blend move");
  const auto clips = lines_with(svg, "class=\"clip\""),
             regions = lines_with(svg, "class=\"region\"");
  REQUIRE((clips.size() == 3 && regions.size() == 3));
  const Vec2 walk = center(clips[1]);
  CHECK((walk.x - center(clips[0]).x) / (center(clips[2]).x - center(clips[0]).x) ==
        near(0.25F, 0.001F));
  CHECK(height_at(regions[1], walk.x) == near(walk.y, 0.01F));
  CHECK(height_at(regions[0], walk.x) > walk.y + 100);
  CHECK(height_at(regions[0], walk.x) == height_at(regions[2], walk.x));
  CHECK(lines_with(plot("--blend tree"), "class=\"clip\"").size() == 4);
}

TEST_CASE("plots: in a 2D space each clip stands in a region of its own colour") {
  const std::string svg = plot("--blend strafe");
  const auto clips = lines_with(svg, "class=\"clip\""), cells = lines_with(svg, " opacity=");
  REQUIRE(clips.size() == 3);
  for (const std::string& clip : clips) {
    const auto under =
        std::find_if(cells.begin(), cells.end(), [at = center(clip)](const std::string& cell) {
          const Vec2 inside = at - Vec2{number(cell, "x"), number(cell, "y")};
          return inside.x >= 0 && inside.y >= 0 && inside.x < number(cell, "width") &&
                 inside.y < number(cell, "height");
        });
    REQUIRE(under != cells.end());
    CHECK(attribute(*under, "fill") == attribute(clip, "fill"));
  }
}

TEST_CASE("plots: a spline is seen from three sides, to one scale") {
  const std::string svg = plot("--spline arc");
  const auto points = lines_with(svg, "class=\"point\""),
             handles = lines_with(svg, "class=\"handle\"");
  REQUIRE((points.size() == 6 && handles.size() == 6));
  CHECK(lines_with(svg, "class=\"offsets\"").size() == 3);
  const Vec2 from_top = center(points[1]) - center(points[0]);
  const auto in_metres = [&](Vec2 pixels) { return pixels * (4 / from_top.x); };
  CHECK(in_metres(from_top) == near(Vec2{4, -1}, 0.01F));
  CHECK(in_metres(center(handles[3]) - center(points[2])) == near(Vec2{4, -2}, 0.01F));
  CHECK(in_metres(center(handles[5]) - center(points[4])) == near(Vec2{1, -2}, 0.01F));
}

TEST_CASE("graph: the tree shows the weights, the layers and the state") {
  const Run run = plot_studio().run("graph", "--scene main --time 0.5");
  REQUIRE(run.status == 0);
  const auto line = [&](std::string_view part) { return lines_with(run.out, part).at(0); };
  CHECK(contains(line("clip walk"), "0.75"));
  CHECK(contains(line("clip run"), "0.25"));
  CHECK(contains(line("clip wave"), "0.60"));
  CHECK(contains(line("controller knight"), "in state ground"));
  CHECK(line("clip walk").find('c') == line("blend move").find('b') + 2);
  CHECK(contains(line("* -> air"), "jump, fade 0.4 s"));
  CHECK(contains(run.out, "speed = 1.75"));
}

TEST_CASE("graph: DOT has the weights of a fade on its edges, and the state machine") {
  REQUIRE(plot_studio().run("graph", "--scene main --time 1.1 -o main.dot").status == 0);
  const std::string dot = read_file(plot_studio().path("main.dot"));
  const auto id_of = [&](std::string_view label) {
    const std::string node = lines_with(dot, label).at(0);
    const std::size_t start = node.find_first_not_of(' ');
    return node.substr(start, node.find(' ', start) - start);
  };
  CHECK(contains(dot, "-> " + id_of("\"clip jump") + " [label=\" 0.25\""));
  CHECK(contains(dot, "-> " + id_of("\"blend move") + " [label=\" 0.75\""));
  CHECK(
      contains(dot, id_of("\"air\\n") + " -> " + id_of("\"ground\\n") + " [label=\" exit at 1\""));
  CHECK_FALSE(contains(lines_with(dot, "\"air\\n").at(0), "white"));
  CHECK(std::count(dot.begin(), dot.end(), '{') == std::count(dot.begin(), dot.end(), '}'));
}

TEST_CASE("graph: names are escaped for DOT and for the terminal") {
  const Run run = plot_studio().run("graph", "--scene odd -o odd.dot");
  CHECK(contains(run.out, "\\x1b[2J"));
  CHECK_FALSE(contains(run.out, "\x1b"));
  CHECK(contains(read_file(plot_studio().path("odd.dot")), R"(label="a\"b\\N&amp;lt;\\x1b[2J")"));
}

TEST_CASE("graph: bad input is refused with its cause") {
  const Run name = plot_studio().run("graph", "--scene mian"),
            format = plot_studio().run("graph", "--scene main -o g.png");
  CHECK((name.status == 1 && contains(name.err, "\"main\"")));
  CHECK((format.status == 2 && contains(format.err, ".dot")));
  CHECK(plot_studio().run("graph", "--scene main --time 1e12").status == 2);
}

}  // namespace
}  // namespace animkiln::test
