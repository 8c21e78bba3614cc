#include <animkiln/pose.h>

#include "cli/preview/film.h"
#include "tests/cli/pictures.h"
#include "tests/support/near.h"

namespace animkiln::test {
namespace {

const Studio& studio() {
  static const Studio baked(R"({ HERO,
    "curves": { "fade": { "keys": [{ "time": 0, "value": 1 }, { "time": 1, "value": 0 }] } },
    "clips": {
      "slide": { "tracks": [
        { "target": "sprite.position", "keys": [{ "time": 0, "value": [0, 0] }, { "time": 1, "value": [3, 0] }] },
        { "target": "sprite.tint", "keys": [{ "time": 0, "value": [1, 0, 0, 1] }, { "time": 1, "value": [0, 1, 0, 1] }] },
        { "target": "light.intensity", "curve": "fade" }] } },
    "flipbooks": { "coin": { "columns": 2, "rows": 2, "fps": 1 } },
    "blends": { "stance": { "space1d": { "parameter": "low",
      "clips": [{ "clip": "idle", "at": 0 }, { "clip": "crouch", "at": 1 }] } },
      "sunk": { "space1d": { "parameter": "high",
      "clips": [{ "clip": "crouch", "at": -1 }, { "clip": "idle", "at": 0 }] } } },
    "splines": { "arc": { "points": [[-1, 0, 0], [-1, 2, 0], [1, 2, 0], [1, 0, 0]] } },
    "particles": { "puff": { "bursts": [{ "time": 0, "count": 200 }], "lifetime": 1, "speed": 1, "size": 0.15,
      "shape": { "type": "sphere", "radius": 0 }, "color": [1, 0, 0, 1], "material": "additive" } },
    "trails": { "streak": { "lifetime": 0.5, "width": 0.2, "color": [0, 1, 0, 1] } },
    "sequences": { "slow": { "steps": [{ "follow": { "spline": "arc", "duration": 4.5 } }] } },
    "scenes": {
      "cards": { "entities": [
        { "name": "low", "sprite": { "size": [32, 32], "tint": [1, 0, 0, 1] } },
        { "name": "high", "sprite": { "size": [64, 32], "position": [96, 64], "tint": [0, 1, 0, 1] } }] },
      "reach": { "entities": [{ "name": "hero", "model": "hero", "play": "idle", "ik": [
        { "two_bone": ["upper_arm_l", "forearm_l", "hand_l"], "target": [0.6, 1.7, 0], "pole": [30, -30, 0] }] }] },
      "empty": { "entities": [] } } })");
  return baked;
}

bool is_skin(Rgb p) { return p.r > 150 && p.r > p.g + 25 && p.g > p.b + 15 && p.b > 85; }
bool is_event_mark(Rgb p) { return p == Rgb{255, 196, 64}; }

Image cell(const Image& sheet, int index, int side) {
  const int pitch = side + preview::sheet_gap, columns = sheet.width() / pitch;
  Image part({side, side});
  part.paste(-preview::sheet_gap - index % columns * pitch,
             -preview::sheet_gap - index / columns * pitch, sheet);
  return part;
}

TEST_CASE("preview: a hand is where its joint projects to, and not where it was") {
  const Bundle bundle = must(Bundle::open(studio().path("game.akb")));
  const Model model = must(bundle.model("hero"));
  const Clip wave = must(model.clip("wave"));
  preview::Film film(
      wave, {.size = {400, 400}, .viewpoint = {}, .interval = 1, .frame_count = 2, .duration = 1});
  const auto palm_at = [&](int second) {
    std::vector<float> values(LocalPose::size_for(model));
    std::vector<Matrix> joints(model.joint_count());
    sample_clip(model, wave, second, {model, values});
    model_matrices(model, {model, values}, joints);
    return film.camera(second).project(
        transform_point(joints[*model.find_joint("hand_l")], {0, -0.07F, 0}));
  };
  for (const int second : {0, 1}) {
    const Image image = film.frame(second);
    const auto pixel = [&](Vec3 at) {
      return image.at(static_cast<int>(at.x), static_cast<int>(at.y));
    };
    CHECK(is_skin(pixel(palm_at(second))));
    CHECK_FALSE(is_subject(pixel(palm_at(1 - second))));
  }
}

TEST_CASE("preview: an animation has the size, rate and length asked for, and its frames differ") {
  for (const char* output : {"walk.gif", "walk.webp"}) {
    const Movie movie =
        read_movie(studio().preview("--clip walk --size 160x120 --rate 15 --duration 2", output));
    REQUIRE(movie.frames.size() == 30);
    CHECK(movie.milliseconds == 2000);
    CHECK(movie.frames[0].width() == 160);
    CHECK(movie.frames[0].height() == 120);
    for (std::size_t i = 1; i < 30; ++i) {
      CHECK(count_differences(movie.frames[i - 1], movie.frames[i]) > 50);
      CHECK(find_pixels(movie.frames[i], is_blue).count > 30);
    }
  }
}

TEST_CASE(
    "preview: a GIF's colours are close to the true ones, and each run gives the same bytes") {
  const std::string arguments = "--clip sword_swing --size 120x120 --rate 10 --quality 100";
  const Movie gif = read_movie(studio().preview(arguments, "a.gif"));
  const Movie exact = read_movie(studio().preview(arguments, "a.webp"));
  REQUIRE(gif.frames.size() == 12);
  for (std::size_t i = 0; i < 12; ++i)
    CHECK(count_differences(gif.frames[i], exact.frames.at(i)) < 15);
  CHECK(read_file(studio().preview(arguments, "b.GIF")) == read_file(studio().path("a.gif")));
}

TEST_CASE("preview: a sheet shows a jump from start to end, all of it in view") {
  const Image sheet =
      read_movie(studio().preview("--clip jump --frames 3 --size 200 --no-guides", "jump.png"))
          .frames[0];
  REQUIRE(sheet.width() == 3 * 200 + 4 * preview::sheet_gap);
  const Region start = find_pixels(cell(sheet, 0, 200), is_subject);
  const Region peak = find_pixels(cell(sheet, 1, 200), is_subject);
  CHECK(peak.center.y < start.center.y - 20);
  CHECK(peak.low.y > 4);
  CHECK(start.high.y - start.low.y > 100);
  CHECK(count_differences(cell(sheet, 0, 200), cell(sheet, 2, 200)) < start.count / 50);
}

TEST_CASE("preview: a walk cycle stays in the middle, unless the camera is fixed") {
  const auto drift = [](const std::string& camera) {
    const Movie walk = read_movie(studio().preview(
        "--clip walk --view side --size 200 --rate 10 --camera " + camera, "w.gif"));
    return find_pixels(walk.frames.back(), is_blue).center.x -
           find_pixels(walk.frames[0], is_blue).center.x;
  };
  CHECK(std::abs(drift("auto")) < 8);
  CHECK(drift("fixed") > 60);
}

TEST_CASE("preview: views turn the camera") {
  const auto raised_hand_is_right = [](const std::string& view) {
    const Image image =
        studio().still("--clip wave --start 1 --size 200 --no-guides --view " + view);
    return find_pixels(image, is_subject).high.x - find_pixels(image, is_red).center.x > 40;
  };
  CHECK(raised_hand_is_right("front"));
  CHECK(raised_hand_is_right("-10,5"));
  CHECK_FALSE(raised_hand_is_right("back"));
}

TEST_CASE("preview: a model without meshes is drawn as its skeleton") {
  const Studio bare("{ HERO }", "--no-meshes");
  const Image image = bare.still("--clip idle --size 200 --no-guides");
  const Region bones = find_pixels(image, is_subject);
  CHECK(bones.count > 300);
  CHECK(bones.high.y - bones.low.y > 140);
  CHECK(find_pixels(image, is_blue).count == 0);
  const std::string idle = "--clip idle --size 200";
  CHECK(count_differences(studio().still(idle), studio().still(idle + " --skeleton")) > 200);
}

TEST_CASE("preview: an event is marked at its share of the time line") {
  const Movie movie = read_movie(
      studio().preview("--clip sword_swing --size 214x100 --rate 10 --quality 100", "e.webp"));
  const Region tick = find_pixels(movie.frames.at(0), is_event_mark);
  CHECK(tick.center.x == near(7 + 200 * 0.55F / 1.2F, 1));
  const auto is_amber = [](Rgb p) { return p.r > p.b + 80 && p.g > p.b + 60 && p.g > p.r * 0.74; };
  const auto amber = [&](int frame) { return find_pixels(movie.frames.at(frame), is_amber).count; };
  CHECK(amber(6) > amber(0) + 15);  // Its name shows.
}

TEST_CASE("preview: sprites keep their places, sizes and tints") {
  const Image image = studio().still("--scene cards --size 200 --no-guides");
  const Region low = find_pixels(image, is_red), high = find_pixels(image, is_green);
  const float side = std::sqrt(static_cast<float>(low.count));
  REQUIRE(side > 30);
  CHECK((high.center - low.center) * (1 / side) == near(Vec2{3, -2}, 0.1F));
  CHECK(static_cast<float>(high.count) / static_cast<float>(low.count) == near(2.0F, 0.1F));
}

TEST_CASE("preview: property clips and flipbooks play on a sprite") {
  const Image slide =
      read_movie(studio().preview("--clip slide --frames 2 --size 200", "s.png")).frames[0];
  CHECK(find_pixels(cell(slide, 0, 200), is_red).center.x == near(32.5F, 2));
  CHECK(find_pixels(cell(slide, 1, 200), is_green).center.x == near(167.5F, 2));
  const auto lit_cell = [](const char* time) {
    const Image image =
        studio().still(std::string("--clip coin --size 100 --no-guides --start ") + time);
    return find_pixels(image, [](Rgb p) { return p.g > 240; }).center;
  };
  CHECK((lit_cell("1.5").x > 60 && lit_cell("1.5").y < 40));
  CHECK((lit_cell("2.5").x < 40 && lit_cell("2.5").y > 60));
}

TEST_CASE("preview: particles spread and die, and a trail is left behind") {
  const Movie puff =
      read_movie(studio().preview("--particles puff --size 120 --rate 4 --duration 1.5", "p.gif"));
  const auto width = [&](int frame) {
    const Region cloud = find_pixels(puff.frames.at(frame), is_red);
    return cloud.high.x - cloud.low.x;
  };
  CHECK(width(3) > 70);
  CHECK(width(3) > 2 * width(1));
  CHECK(find_pixels(puff.frames.at(5), is_red).count == 0);
  CHECK(find_pixels(studio().still("--trail streak --start 1 --size 120 --no-guides"), is_green)
            .count > 200);
}

TEST_CASE("preview: an IK target is ringed where the hand went, and a far pole is not framed") {
  const Image image = studio().still("--scene reach --view front --size 300");
  const Region ring = find_pixels(image, [](Rgb p) { return is_green(p) && p.g > 225; });
  REQUIRE(ring.count > 20);
  CHECK(ring.high.x - ring.low.x < 14);
  const Image plain = studio().still("--scene reach --view front --size 300 --no-guides");
  CHECK(find_pixels(plain, is_green).count == 0);
  CHECK(find_pixels(plain, is_blue).count > 1500);
  CHECK(std::abs(find_pixels(plain, is_skin).high.x - ring.center.x) < 22);
}

TEST_CASE("preview: a spline's path and handles are drawn") {
  const Image image = studio().still("--spline arc --start 1.5 --view 0,0 --size 300");
  const Region path =
      find_pixels(image, [](Rgb p) { return p.b > 170 && p.b > p.r + 70 && p.g > 150; });
  const Region handles =
      find_pixels(image, [](Rgb p) { return p.r > 240 && p.g > 170 && p.b < 110; });
  const float metre = (handles.high.x - handles.low.x) / 2;
  CHECK((path.high.x - path.low.x) / metre == near(2.0F, 0.1F));
  // The curve rises three quarters of the way to its handles.
  CHECK((path.low.y - handles.center.y) / metre == near(0.5F, 0.06F));
}

TEST_CASE("preview: a blend is led through its range, and an empty scene is an empty stage") {
  const Image sheet =
      read_movie(studio().preview("--blend stance --frames 3 --size 200 --no-guides", "b.png"))
          .frames[0];
  const auto top = [&](int index) {
    return find_pixels(cell(sheet, index, 200), is_subject).low.y;
  };
  CHECK(top(1) > top(0) + 20);
  CHECK(top(1) > top(2) + 20);
  // This range starts below the default of 0, and the first frame must already show that.
  const Image sunk =
      read_movie(studio().preview("--blend sunk --frames 3 --size 200 --no-guides", "s.png"))
          .frames[0];
  CHECK(find_pixels(cell(sunk, 0, 200), is_subject).low.y >
        find_pixels(cell(sunk, 1, 200), is_subject).low.y + 20);
  CHECK(find_pixels(studio().still("--scene empty --no-guides --size 64"), is_subject).count == 0);
}

TEST_CASE("preview: by default it lasts until what it shows has finished") {
  const auto length = [](const std::string& subject) {
    return read_movie(studio().preview(subject + " --size 64 --rate 2", "length.webp"))
        .milliseconds;
  };
  CHECK(length("--clip wave") == 2000);
  CHECK(length("--clip wave --start 0.5") == 1500);
  CHECK(length("--scene cards") == 3000);
  CHECK(length("--clip slow") == 5000);
}

TEST_CASE("preview: WebP frames that browsers would slow down are warned of") {
  const auto log_at = [](const std::string& rate) {
    const Run run = studio().run(
        "preview", "--clip walk --size 16 --duration 0.1 -o fast.webp --quiet --rate " + rate);
    CHECK(run.status == 0);
    return run.err;
  };
  CHECK(contains(log_at("120"), "10 ms"));
  CHECK(contains(log_at("100"), "10 ms"));
  CHECK(log_at("90").empty());
}

TEST_CASE("preview: bad input is refused with its cause, and writes nothing") {
  const struct {
    const char* arguments;
    int status;
    const char* says;
  } cases[] = {
      {"--clip wlak -o x.gif", 1, "\"walk\""},
      {"--scene card -o x.gif", 1, "\"cards\""},
      {"--particles puf -o x.gif", 1, "\"puff\""},
      {"--curve fad -o x.svg", 1, "\"fade\""},
      {"--clip walk --model her -o x.gif", 1, "\"hero\""},
      {"--clip walk --size 16 -o game.akb/x.gif", 1, "game.akb/x.gif"},
      {"--clip walk -o x.mp4", 2, ".gif, .webp, .png"},
      {"--clip walk -o x.svg", 2, ".gif, .webp, .png"},
      {"--curve fade -o x.gif", 2, ".svg"},
      {"-o x.gif", 2, "exactly one"},
      {"--clip walk --scene cards -o x.gif", 2, "exactly one"},
      {"--clip walk --size 100000x100000 -o x.gif", 2, "2048"},
      {"--clip walk --size 0x10 -o x.gif", 2, "--size"},
      {"--clip walk --size big -o x.gif", 2, "640x480"},
      {"--clip walk --duration 1e9 -o x.gif", 2, "and up to"},
      {"--clip walk --duration 0 -o x.gif", 2, "--duration"},
      {"--clip walk --duration nan -o x.gif", 2, "--duration"},
      {"--clip walk --duration 500 -o x.gif", 2, "15000 frames"},
      {"--clip walk --size 2048 --frames 400 -o x.png", 2, "--frames"},
      {"--clip walk --rate 100 -o x.gif", 2, ".webp"},
      {"--clip walk --view under -o x.gif", 2, "three-quarter"},
  };
  for (const auto& [arguments, status, says] : cases) {
    const Run run = studio().run("preview", arguments);
    INFO(run.err);
    CHECK(run.status == status);
    CHECK(contains(run.err, says));
  }
  CHECK(run_shell("ls x.*", studio().path()).status != 0);
}

}  // namespace
}  // namespace animkiln::test
