// Runs the viewer on a virtual display, works its mouse and reads its pixels: `./dev test-view`.
#include <doctest/doctest.h>
#include <unistd.h>

#include <csignal>

#include "tests/cli/pictures.h"

// Last, for their macros.
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

namespace animkiln::test {
namespace {

// The window fills the display. These are the parts of it that no panel covers.
constexpr int view_left = 210, view_width = 770, view_height = 636;

std::string definitions(const std::string& spark_color) {
  return R"({ HERO,
    "particles": { "sparks": { "rate": 200, "lifetime": 1, "speed": 0.4, "size": 0.15, "shape": { "type": "sphere" },
                               "color": )" +
         spark_color + R"( } },
    "splines": { "arc": { "points": [[0, 0, 0], [0, 2, 0], [2, 1, 0], [2, 0, 0]] } },
    "blends": { "stance": { "space1d": { "parameter": "low",
      "clips": [{ "clip": "idle", "at": 0 }, { "clip": "crouch", "at": 1 }] } } },
    "controllers": { "knight": { "parameters": { "duck": "trigger" }, "start": "up",
      "states": { "up": { "play": "idle" }, "down": { "play": "crouch" } },
      "transitions": [{ "from": "up", "to": "down", "when": [{ "parameter": "duck" }] }] } },
    "scenes": {
      "main": { "entities": [{ "name": "hero", "model": "hero", "play": "jump" },
                             { "name": "fire", "emitter": "sparks", "transform": { "position": [1, 1, 0] } }] },
      "reach": { "entities": [{ "name": "hero", "model": "hero", "ik": [
        { "two_bone": ["upper_arm_r", "forearm_r", "hand_r"], "target": [-0.5, 1.1, 0], "pole": [0, 1, -90] }] }] } } })";
}

class Viewer : public Studio {
 public:
  explicit Viewer(const std::string& asset)
      : Studio(definitions("[0, 1, 0, 1]")), display_(XOpenDisplay(nullptr)) {
    REQUIRE(display_ != nullptr);
    REQUIRE(eventually([&] { return find_pixels(view(), is_subject).count == 0; }));
    point_at({view_left + 5, 5});
    process_ = std::stoi(run_shell("'" + build_path("bin/animkiln-view") + "' game.akb " + asset +
                                       " >out 2>err & echo $!",
                                   path())
                             .out);
    REQUIRE_MESSAGE(eventually([&] { return find_pixels(view(), is_subject).count > 100; }),
                    read_file(path("err")));
  }
  ~Viewer() {
    kill(process_, SIGKILL);
    XCloseDisplay(display_);
  }
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  Image view() const {
    XImage* shot = XGetImage(display_, DefaultRootWindow(display_), view_left, 0, view_width,
                             view_height, AllPlanes, ZPixmap);
    Image image({view_width, view_height});
    for (int y = 0; y < view_height; ++y) {
      for (int x = 0; x < view_width; ++x) {
        const unsigned long pixel = XGetPixel(shot, x, y);
        image.at(x, y) = {static_cast<std::uint8_t>(pixel >> 16),
                          static_cast<std::uint8_t>(pixel >> 8), static_cast<std::uint8_t>(pixel)};
      }
    }
    XDestroyImage(shot);
    return image;
  }

  /// In the window's coordinates.
  Region find(const std::function<bool(Rgb)>& test) const {
    Region region = find_pixels(view(), test);
    for (Vec2* place : {&region.center, &region.low, &region.high}) place->x += view_left;
    return region;
  }

  void drag(Vec2 from, Vec2 to) const {
    point_at(from);
    press(true);
    point_at(to);
    press(false);
  }
  void click(Vec2 at) const { drag(at, at); }

  static bool eventually(const std::function<bool()>& holds) {
    for (int attempt = 0; attempt < 300; ++attempt, usleep(50'000)) {
      if (holds()) return true;
    }
    return false;
  }

 private:
  void point_at(Vec2 at) const {
    XTestFakeMotionEvent(display_, -1, static_cast<int>(at.x), static_cast<int>(at.y), 0);
    let_frames_pass();
  }
  void press(bool down) const {
    XTestFakeButtonEvent(display_, 1, down ? True : False, 0);
    let_frames_pass();
  }
  void let_frames_pass() const {
    XSync(display_, False);
    usleep(600'000);
  }

  Display* display_;
  pid_t process_ = 0;
};

bool is_magenta(Rgb p) { return p.r > 180 && p.b > 180 && p.g < 90; }

TEST_CASE("viewer: draws a skinned character with particles, and picks up a new bake") {
  const Viewer viewer("");
  CHECK(Viewer::eventually([&] { return viewer.find(is_green).count > 2000; }));
  const Region tunic = viewer.find(is_blue);
  CHECK(tunic.count > 1000);
  CHECK(Viewer::eventually(
      [&] { return std::abs(viewer.find(is_blue).center.y - tunic.center.y) > 20; }));

  viewer.write("game.akb", "half a bundle");
  CHECK(Viewer::eventually(
      [&] { return contains(read_file(viewer.path("err")), "kept the old bundle"); }));
  CHECK(viewer.find(is_blue).count > 1000);

  viewer.bake(definitions("[1, 0, 1, 1]"));
  CHECK(Viewer::eventually(
      [&] { return viewer.find(is_magenta).count > 2000 && viewer.find(is_green).count == 0; }));
  CHECK(viewer.find(is_blue).count > 1000);
}

TEST_CASE("viewer: a slider and a trigger make him crouch") {
  for (const auto& [asset, control] :
       {std::pair{"stance", Vec2{1170, 40}}, {"knight", {1000, 40}}}) {
    const Viewer viewer(asset);
    const float standing = viewer.find(is_red).low.y;
    viewer.click(control);
    CHECK(Viewer::eventually([&] { return viewer.find(is_red).low.y > standing + 40; }));
  }
}

TEST_CASE("viewer: scrubs, orbits, spawns a crowd and picks another asset") {
  const Viewer viewer("jump");
  viewer.click({630, 653});
  const float airborne = viewer.find(is_red).low.y;
  viewer.click({286, 653});
  CHECK(viewer.find(is_red).low.y > airborne + 40);

  const Image paused = viewer.view();
  viewer.drag({300, 100}, {500, 100});
  CHECK(count_differences(paused, viewer.view()) > 3000);
  const int alone = viewer.find(is_blue).count;
  viewer.click({510, 676});
  CHECK(Viewer::eventually([&] { return viewer.find(is_blue).count > 2 * alone; }));
  viewer.click({240, 653});  // Play,
  viewer.click({60, 54});    // and the first scene.
  CHECK(Viewer::eventually([&] { return viewer.find(is_green).count > 500; }));
}

TEST_CASE("viewer: an IK target is dragged, and the hand goes with it") {
  const Viewer viewer("reach");
  const auto is_ring = [](Rgb p) { return is_green(p) && p.g > 225; };
  const Image before = viewer.view();
  const Vec2 from = viewer.find(is_ring).center, to = from + Vec2{0, -130};
  viewer.drag(from, to);
  const Vec2 missed = viewer.find(is_ring).center - to;
  CHECK(dot(missed, missed) < 9);
  CHECK(count_differences(before, viewer.view()) > 2000);
}

TEST_CASE("viewer: a spline's handle is dragged, and its points are copied as JSON") {
  const Viewer viewer("arc");
  const Vec2 copy_button{1100, 17};
  viewer.click(copy_button);
  CHECK(read_file(viewer.path("out")) ==
        "\"points\": [[0, 0, 0], [0, 2, 0], [2, 1, 0], [2, 0, 0]]\n");
  const Vec2 highest =
      viewer.find([](Rgb p) { return p.r > 240 && p.g > 170 && p.b < 110; }).low + Vec2{4, 4};
  viewer.drag(highest, highest + Vec2{0, 100});
  viewer.click(copy_button);
  const std::string copies = read_file(viewer.path("out")),
                    second = copies.substr(copies.find('\n'));
  CHECK_FALSE(contains(second, "[0, 2, 0]"));
  CHECK(contains(second, "], [2, 1, 0], [2, 0, 0]]"));
}

TEST_CASE("viewer: a missing file, an unknown name and no display are each explained") {
  const Studio studio(definitions("[0, 1, 0, 1]"));
  const auto complaint = [&](const std::string& before, const std::string& arguments) {
    const Run run = run_shell(before + " '" + build_path("bin/animkiln-view") + "' " + arguments,
                              studio.path());
    CHECK(run.status == 1);
    return run.err;
  };
  CHECK(contains(complaint("", "lost.akb"), "lost.akb"));
  CHECK(contains(complaint("", "game.akb wlak"), "\"walk\""));
  CHECK(contains(complaint("SDL_VIDEODRIVER=dummy", "game.akb"), "no display"));
}

}  // namespace
}  // namespace animkiln::test
